#include "primitives/segments/cuts.hpp"

#include "primitives/fold.hpp"
#include "primitives/segments/cut.wgsl.hpp"
#include "primitives/segments/cut_segments.wgsl.hpp"
#include "primitives/segments/segment_carries.wgsl.hpp"
#include "primitives/segments/segment_room.wgsl.hpp"
#include "primitives/segments/segment_tiles.wgsl.hpp"

namespace gpuassay::primitives {
namespace {

using gpu::word;

/// A segment of up to this many values is never split. Each tile leaves room for that many.
constexpr std::uint32_t cut_slack = 128;
constexpr std::int64_t cut_threads = 64;
constexpr std::int64_t carry_threads = 256;

gpu::Shader scanning_shader(gpu::ShaderTemplate source, const Tuning& tuning, std::int64_t threads,
                            const std::string& result) {
  gpu::Shader shader = shader_with_cuts(source, threads);
  shader.values.insert({{"result", result}, {"partial", "segment"}});
  add_workgroup_scan(shader, tuning);
  return shader;
}

}  // namespace

std::uint64_t most_tiles(const Segments& segments, Tile tile) {
  return base::divide_up(segments.values + segments.offsets.size / 4 - 1, tile.size() - cut_slack);
}

gpu::Shader shader_with_cuts(gpu::ShaderTemplate source, std::int64_t threads) {
  return {.source = source,
          .values = {{"threads", threads}, {"cut_words", std::int64_t{cut_words}}},
          .parts = {wgsl::cut}};
}

gpu::Shader cuts_shader() { return shader_with_cuts(wgsl::cut_segments, cut_threads); }

void record_cuts(Recorder& recorder, const Segments& segments, Tile tile, const gpu::Bytes& cuts,
                 std::uint32_t record_words, const gpu::Bytes& summary) {
  const Binding offsets = recorder.bind(segments.offsets, Access::read);
  recorder.dispatch(cuts_shader(),
                    {word(segments.offsets.size / 4 - 1), word(segments.values), offsets.skip,
                     record_words, word(tile.size() - cut_slack), cut_slack},
                    {cuts, offsets.bytes, summary},
                    base::divide_up(most_tiles(segments, tile) + 1, cut_threads), segments.length);
}

gpu::Shader tiles_shader(const Tuning& tuning, Tile tile, const std::string& result) {
  gpu::Shader shader = scanning_shader(wgsl::segment_tiles, tuning, tile.threads, result);
  shader.values.emplace("items", tile.items);
  shader.parts.push_back(wgsl::segment_room);
  return shader;
}

gpu::Shader carries_shader(const Tuning& tuning, const std::string& result) {
  return scanning_shader(wgsl::segment_carries, tuning, carry_threads, result);
}

std::uint64_t carry_workgroups(std::uint64_t tiles) {
  return base::divide_up(tiles, carry_threads);
}

}  // namespace gpuassay::primitives
