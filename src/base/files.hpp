// Where readers get their bytes: from the file system, or from files that a front holds in memory,
// such as those dropped on a web page.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace gpuassay::base {

/// A file that is read from start to end.
class InputStream {
 public:
  /// Fills `block` as far as the file goes, and returns how many bytes that was. Throws io.
  std::size_t read(std::span<char> block);

  /// For messages.
  const std::string& name() const { return name_; }
  /// Not known for a pipe.
  std::optional<std::uint64_t> size() const { return size_; }
  std::uint64_t bytes_read() const { return bytes_read_; }

 private:
  friend class Files;

  std::string name_;
  /// One of these two is set.
  std::shared_ptr<std::FILE> file_;
  std::shared_ptr<const std::string> memory_;
  std::optional<std::uint64_t> size_;
  std::uint64_t bytes_read_ = 0;
};

/// A set of files by their paths. Copies share the contents. Every function throws io for a file
/// that is missing or cannot be read.
class Files {
 public:
  using Contents = std::map<std::filesystem::path, std::string>;

  /// The file system.
  Files() = default;
  /// These files and no others.
  explicit Files(Contents contents);

  InputStream open(const std::filesystem::path& path) const;
  /// The same, but on the file system the path "-" is standard input.
  InputStream open_or_standard_input(const std::filesystem::path& path) const;

  /// The whole file. One that is longer than `max_bytes` throws io.
  std::string read(const std::filesystem::path& path, std::uint64_t max_bytes) const;
  /// The same for UTF-8 text, without its byte-order mark. UTF-16 throws invalid_argument.
  std::string read_text(const std::filesystem::path& path, std::uint64_t max_bytes) const;

 private:
  std::shared_ptr<const Contents> in_memory_;
};

}  // namespace gpuassay::base
