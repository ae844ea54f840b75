// zlib's own gzread would do all of this, but it cannot read from memory.
#include "graph/files/gunzip.hpp"

#include <zlib.h>

#include <cstring>
#include <new>
#include <string>

namespace gpuassay::graph {

struct Gunzip::State {
  /// Makes at least `count` unused bytes available, unless the file ends first.
  void fetch(uInt count) {
    const uInt kept = stream.avail_in;
    if (kept >= count) return;
    if (kept > 0) std::memmove(ahead.data(), stream.next_in, kept);
    stream.next_in = reinterpret_cast<Bytef*>(ahead.data());
    stream.avail_in = kept + static_cast<uInt>(source(std::span(ahead).subspan(kept)));
  }

  bool at_header() {
    fetch(2);
    return stream.avail_in >= 2 && stream.next_in[0] == 0x1f && stream.next_in[1] == 0x8b;
  }

  Source source;
  std::string ahead = std::string(1 << 17, '\0');
  z_stream stream{};
  bool ended = false;
};

Gunzip::Gunzip(Source source) : state_(new State{std::move(source)}) {
  constexpr int with_gzip_header = 16;
  if (inflateInit2(&state_->stream, MAX_WBITS + with_gzip_header) != Z_OK) throw std::bad_alloc();
}

Gunzip::~Gunzip() { inflateEnd(&state_->stream); }

std::optional<std::size_t> Gunzip::read(std::span<char> block) {
  z_stream& stream = state_->stream;
  stream.next_out = reinterpret_cast<Bytef*>(block.data());
  stream.avail_out = static_cast<uInt>(block.size());
  while (stream.avail_out > 0 && !state_->ended) {
    state_->fetch(1);
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_STREAM_END) {
      // Files that were joined with `cat` follow each other. gzip ignores any other bytes here.
      state_->ended = !state_->at_header();
      inflateReset(&stream);
    } else if (status != Z_OK) {
      return std::nullopt;
    }
  }
  return block.size() - stream.avail_out;
}

}  // namespace gpuassay::graph
