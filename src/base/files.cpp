#include "base/files.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/sizes.hpp"

namespace gpuassay::base {
namespace {

[[noreturn]] void cannot_read(const std::string& name, const std::string& cause) {
  throw Error(ErrorCode::io, fmt::format("cannot read {}: {}", name, cause));
}

}  // namespace

std::size_t InputStream::read(std::span<char> block) {
  const std::size_t count = file_
                                ? std::fread(block.data(), 1, block.size(), file_.get())
                                : memory_->copy(block.data(), block.size(), host_size(bytes_read_));
  if (file_ && std::ferror(file_.get()) != 0) cannot_read(name_, std::strerror(errno));
  bytes_read_ += count;
  return count;
}

Files::Files(Contents contents) {
  const auto normalized = std::make_shared<Contents>();
  for (auto& [path, bytes] : contents) (*normalized)[path.lexically_normal()] = std::move(bytes);
  in_memory_ = normalized;
}

InputStream Files::open(const std::filesystem::path& path) const {
  InputStream stream;
  stream.name_ = path.string();
  if (in_memory_) {
    const auto file = in_memory_->find(path.lexically_normal());
    if (file == in_memory_->end()) cannot_read(stream.name_, std::strerror(ENOENT));
    stream.memory_ = {in_memory_, &file->second};
    stream.size_ = file->second.size();
    return stream;
  }
  std::FILE* const file = std::fopen(stream.name_.c_str(), "rb");
  if (file == nullptr) cannot_read(stream.name_, std::strerror(errno));
  stream.file_ = {file, [](std::FILE* open) { std::fclose(open); }};
  std::error_code is_a_pipe;
  if (const std::uint64_t size = file_size(path, is_a_pipe); !is_a_pipe) stream.size_ = size;
  return stream;
}

InputStream Files::open_or_standard_input(const std::filesystem::path& path) const {
  if (in_memory_ || path != "-") return open(path);
  InputStream stream;
  stream.name_ = "standard input";
  stream.file_ = {stdin, [](std::FILE* /*left_open*/) {}};
  return stream;
}

std::string Files::read(const std::filesystem::path& path, std::uint64_t max_bytes) const {
  InputStream stream = open(path);
  const auto require_within_limit = [&](std::uint64_t size) {
    if (size > max_bytes)
      cannot_read(stream.name(), fmt::format("it is over the limit of {} MiB", max_bytes >> 20));
  };
  require_within_limit(stream.size().value_or(0));
  std::string content;
  content.reserve(host_size(stream.size().value_or(0)));
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = stream.read(block)) {
    content.append(block.data(), count);
    require_within_limit(content.size());
  }
  return content;
}

std::string Files::read_text(const std::filesystem::path& path, std::uint64_t max_bytes) const {
  std::string text = read(path, max_bytes);
  if (text.find('\0') != std::string::npos) {
    throw Error(ErrorCode::invalid_argument,
                path.string() + " is not UTF-8 text; if it is UTF-16, save it as UTF-8");
  }
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  return text;
}

}  // namespace gpuassay::base
