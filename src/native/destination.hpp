// Where the name of an output leads, once links and redirections are followed.
#pragma once

#include <functional>

#include "native/file_system.hpp"

namespace gpuassay::native {

struct Destination {
  /// As the user wrote it. "-" is standard output.
  std::string name;
  /// The file itself, at the end of any symbolic links.
  std::filesystem::path path{};
  /// Not set if there is no such file yet.
  std::optional<FileFacts> facts{};
  /// Set if the name leads to a descriptor that the process was started with, as /dev/stdout does.
  std::optional<int> descriptor{};

  /// Whether the output becomes the whole of a regular file, and is not just sent somewhere.
  bool is_whole_file() const {
    return !descriptor && (!facts || facts->kind == FileFacts::Kind::regular);
  }
  /// Whether both are one regular file, which need not exist yet.
  bool is_same_file(const Destination& other) const;
};

/// Throws io if the name is that of a folder, or cannot be followed.
Destination destination_of(const std::string& name);

/// Calls `write`, and puts "cannot write NAME: " before the message of any Error that it throws.
void writing_to(const Destination& destination, const std::function<void()>& write);

}  // namespace gpuassay::native
