// One 3×3 filter, with and without a tile in workgroup memory.
#include "bench/families.hpp"
#include "bench/patterns/tiling.wgsl.hpp"
#include "bench/streaming.hpp"

namespace gpuassay::bench {
namespace {

/// The image's width in pixels, chosen so that a row of tiles is exactly one block.
constexpr std::int64_t width = block_bytes / 4 / 64;

Pass filter_pass(Workbench& bench, const gpu::Shader& shader, std::uint64_t bytes) {
  const std::uint64_t tiles = bytes / 4 / 1024;
  const gpu::Bytes output = bench.target().slice(0, bytes);
  const auto verify = [=, &bench](Verifier& verifier, std::uint64_t /*passes*/) {
    Words expected(4 * pattern_period);
    for (std::uint64_t i = 0; i < expected.size(); ++i) {
      for (std::uint32_t tap = 0; tap < 9; ++tap) {
        expected[word(i)] += (tap + 1) * bench.source_word(i + tap / 3 * width + tap % 3);
      }
    }
    verifier.expect_equal(output, expected);
  };
  return {
      .commands = {bench.device().prepare(shader, {word(tiles)}, {output, bench.source()}, tiles)},
      .work = static_cast<double>(bytes) / 4,
      .working_set = 2 * (bytes + block_bytes),
      .output = output,
      .verify = verify};
}

/// `pitch` is the words in a row of the staged tile, or 0 for none.
Definition tiling(const std::string& id, std::string summary, std::int64_t pitch) {
  return {.id = id,
          .group = "tiling",
          .unit = "pixel/s",
          .summary = std::move(summary),
          .counted = "Pixels written. Each is a u32 made from nine others.",
          .checked = "Every pixel must equal the host's.",
          .kernels = {streaming_kernel(
              {.shader = {wgsl::tiling, {{"width", width}, {"pitch", pitch}}, id},
               .extent = [](const Workbench& bench) { return bench.source().size - block_bytes; },
               .pass = filter_pass})}};
}

}  // namespace

std::vector<Definition> tiling_probes() {
  // 32 neighbouring threads cover two rows of 16. Rows 48 words apart put those in different banks.
  return {tiling("tile-direct", "A 3×3 filter that reads device memory directly", 0),
          tiling("tile-shared", "A 3×3 filter that reads through a tile in workgroup memory", 18),
          tiling("tile-shared-padded",
                 "A 3×3 filter whose tile has padded rows, to avoid bank conflicts", 48)};
}

}  // namespace gpuassay::bench
