// WGSL that remembers which line of which of the user's files each of its lines came from.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace gpuassay::reflect {

/// Text as the user wrote it.
struct File {
  /// The name that error messages show.
  std::string name;
  std::string text;
  /// The number that error messages give to the first line.
  int first_line = 1;
};

/// A place in WGSL text. Both numbers count from 0, and the column counts bytes.
struct Position {
  std::size_t line = 0;
  std::size_t column = 0;
};

struct Origin {
  std::shared_ptr<const File> file;
  /// Counts from 0.
  std::size_t line = 0;
};

struct Source {
  /// The file that the user named, which may include others.
  std::shared_ptr<const File> file;
  std::string wgsl;
  /// One for each line of `wgsl`. Empty if `wgsl` has the lines of `file`.
  std::vector<Origin> origins{};

  /// The source of a file that is plain WGSL.
  static Source of(File plain);

  /// Formats a mistake as "file:line:column: cause", followed by the line as the user wrote it.
  std::string locate(Position position, std::string_view cause) const;
};

}  // namespace gpuassay::reflect
