// The calls on files that std::filesystem lacks. save.hpp builds on them, and is what commands use.
//
// Each throws Error (io) with only the cause, such as "No space left on device".
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace gpuassay::native {

inline constexpr int standard_input = 0;
inline constexpr int standard_output = 1;
inline constexpr int standard_error = 2;

struct FileFacts {
  /// A stream is a device, a pipe or a socket.
  enum class Kind { regular, folder, stream };

  Kind kind = Kind::regular;
  /// Together these two are equal for all the names of one file, and for no other file.
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint64_t bytes = 0;
  std::uint64_t hard_links = 1;
  std::uint32_t owner = 0;
  std::uint32_t group = 0;
  std::uint32_t mode = 0;

  bool is_same_as(const std::optional<FileFacts>& other) const {
    return other && device == other->device && inode == other->inode;
  }
};

/// Follows symbolic links. Returns nothing if there is no such file.
std::optional<FileFacts> facts_of(const std::filesystem::path& path);
/// Returns nothing if the descriptor is not open.
std::optional<FileFacts> facts_of_descriptor(int descriptor);

/// The path that the symbolic link `link` leads to, or nothing if `link` is not a symbolic link.
std::optional<std::filesystem::path> link_target(const std::filesystem::path& link);

void require_write_permission(const std::filesystem::path& existing);

/// Makes a file that must not exist yet, with the owner and mode of `like`, and waits until
/// `content` is on the disk. After a failure, the file may be left behind.
void create_file(const std::filesystem::path& path, std::string_view content,
                 const std::optional<FileFacts>& like);

/// Writes over an existing file from its start, and only then cuts the file to its new length.
void overwrite_file(const std::filesystem::path& path, std::string_view content);

/// A device or a pipe can block a write forever. So once the process has been asked to stop, the
/// next two functions wait for at most this many more seconds, and then return `interrupted`.
inline constexpr double patience_after_signal_s = 1;

enum class Written { all, reader_left, interrupted };

/// Opens a device or a named pipe, and writes to it.
Written write_stream(const std::filesystem::path& path, std::string_view content);
/// Writes at the descriptor's own position, which for an appended log is the end.
Written write_descriptor(int descriptor, std::string_view content);

}  // namespace gpuassay::native
