#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <memory>

#include "gpuassay/error.hpp"
#include "os/os.hpp"

namespace gpuassay::os {

std::string read_file(const std::filesystem::path& path, std::uint64_t most_bytes) {
  const auto refuse = [&](const std::string& cause) {
    throw Error(ErrorCode::io, fmt::format("cannot read {}: {}", path.string(), cause));
  };
  const auto require_within_limit = [&](std::uint64_t size) {
    if (size > most_bytes) refuse(fmt::format("it is over the limit of {} MiB", most_bytes >> 20));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      std::fopen(path.string().c_str(), "rb"), std::fclose);
  if (!file) refuse(std::strerror(errno));
  std::string content;
  std::error_code is_a_pipe;
  if (const std::uint64_t size = file_size(path, is_a_pipe); !is_a_pipe) {
    require_within_limit(size);
    content.reserve(size);
  }
  std::array<char, 1 << 16> piece{};
  while (std::feof(file.get()) == 0) {
    content.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
    if (std::ferror(file.get()) != 0) refuse(std::strerror(errno));
    require_within_limit(content.size());
  }
  return content;
}

std::string read_text(const std::filesystem::path& path, std::uint64_t most_bytes) {
  std::string text = read_file(path, most_bytes);
  if (text.find('\0') != std::string::npos) {
    throw Error(ErrorCode::invalid_argument,
                path.string() + " is not UTF-8 text; if it is UTF-16, save it as UTF-8");
  }
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  return text;
}

}  // namespace gpuassay::os
