// zlib's own gzread would do all of this, but it cannot read from memory.
#include "graph/files/decompressor.hpp"

#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "gpuassay/error.hpp"

namespace gpuassay::graph {

struct Decompressor::Gzip {
  Gzip() {
    constexpr int with_gzip_header = 16;
    if (inflateInit2(&stream, MAX_WBITS + with_gzip_header) != Z_OK) throw std::bad_alloc();
  }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;
  ~Gzip() { inflateEnd(&stream); }

  z_stream stream{};
  bool ended = false;
};

Decompressor::Decompressor(base::InputStream input)
    : input_(std::move(input)), ahead_(1 << 17, '\0'), unused_(ahead_.data(), 0) {
  if (at_gzip_header()) gzip_ = std::make_unique<Gzip>();
}

Decompressor::~Decompressor() = default;

void Decompressor::fetch(std::size_t count) {
  const std::size_t kept = unused_.size();
  if (kept >= count) return;
  std::memmove(ahead_.data(), unused_.data(), kept);
  unused_ = {ahead_.data(), kept + input_.read(std::span(ahead_).subspan(kept))};
}

bool Decompressor::at_gzip_header() {
  fetch(2);
  return std::string_view(unused_.data(), unused_.size()).starts_with("\x1f\x8b");
}

std::size_t Decompressor::read(std::span<char> block) {
  if (gzip_) return inflate_into(block);
  const std::size_t ready = std::min(unused_.size(), block.size());
  std::ranges::copy(unused_.first(ready), block.begin());
  unused_ = unused_.subspan(ready);
  return ready + input_.read(block.subspan(ready));
}

std::size_t Decompressor::inflate_into(std::span<char> block) {
  z_stream& stream = gzip_->stream;
  stream.next_out = reinterpret_cast<Bytef*>(block.data());
  stream.avail_out = static_cast<uInt>(block.size());
  while (stream.avail_out > 0 && !gzip_->ended) {
    fetch(1);
    stream.next_in = reinterpret_cast<Bytef*>(unused_.data());
    stream.avail_in = static_cast<uInt>(unused_.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    unused_ = unused_.last(stream.avail_in);
    if (status == Z_STREAM_END) {
      // Files that were joined with `cat` follow each other. gzip ignores any other bytes here.
      gzip_->ended = !at_gzip_header();
      inflateReset(&stream);
    } else if (status != Z_OK) {
      throw Error(ErrorCode::invalid_argument,
                  input_.name() + ": the gzip data is truncated or damaged");
    }
  }
  return block.size() - stream.avail_out;
}

}  // namespace gpuassay::graph
