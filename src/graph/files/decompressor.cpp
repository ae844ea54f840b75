#include "graph/files/decompressor.hpp"

#include "gpuassay/error.hpp"

namespace gpuassay::graph {

Decompressor::Decompressor(base::InputStream input) : input_(std::move(input)), ahead_(2, '\0') {
  ahead_.resize(input_.read(ahead_));
  if (ahead_ == "\x1f\x8b")
    gunzip_.emplace([this](std::span<char> block) { return read_stored(block); });
}

std::size_t Decompressor::read_stored(std::span<char> block) {
  const std::size_t ready = ahead_.copy(block.data(), block.size());
  ahead_.erase(0, ready);
  return ready + input_.read(block.subspan(ready));
}

std::size_t Decompressor::read(std::span<char> block) {
  if (!gunzip_) return read_stored(block);
  if (const std::optional<std::size_t> count = gunzip_->read(block)) return *count;
  throw Error(ErrorCode::invalid_argument,
              input_.name() + ": the gzip data is truncated or damaged");
}

}  // namespace gpuassay::graph
