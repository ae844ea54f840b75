#include "graph/files/gunzip.hpp"

#include "base/web/host.hpp"

namespace gpuassay::graph {

struct Gunzip::State {
  Source source;
  base::host::Value stream = base::host::call("startGunzip");
  std::string ahead = std::string(1 << 17, '\0');
};

Gunzip::Gunzip(Source source) : state_(new State{std::move(source)}) {}

Gunzip::~Gunzip() { base::host::call("endGunzip", state_->stream); }

std::optional<std::size_t> Gunzip::read(std::span<char> block) {
  using base::host::place_of;
  std::size_t filled = 0;
  while (filled < block.size()) {
    const base::host::Value step = base::host::wait_for(
        "readGunzip",
        {{"stream", state_->stream}, {"into", place_of(std::as_bytes(block.subspan(filled)))}});
    if (step == "ended") break;
    if (step == "damaged") return std::nullopt;
    if (step == "hungry") {
      const std::string_view more(state_->ahead.data(), state_->source(state_->ahead));
      base::host::call("feedGunzip", {{"stream", state_->stream}, {"from", place_of(more)}});
    } else {
      filled += step.get<std::size_t>();
    }
  }
  return filled;
}

}  // namespace gpuassay::graph
