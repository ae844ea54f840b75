// One skewed histogram, three ways.
#include "bench/families.hpp"
#include "bench/patterns/atomic.wgsl.hpp"
#include "bench/streaming.hpp"

namespace gpuassay::bench {
namespace {

constexpr std::uint32_t bins = 32;
constexpr std::int64_t atomic_items = 8;

void verify_counts(const Workbench& bench, const Words& counts, std::uint64_t words) {
  constexpr std::uint64_t period = 4 * pattern_period;
  Words expected(bins, gpu::poison);
  for (std::uint64_t i = 0; i < std::min(words, period); ++i) {
    const std::uint32_t item = bench.source_word(i);
    expected[(item >> 27) & (item >> 22)] += word(base::divide_up(words - i, period));
  }
  Words found(bins, gpu::poison);
  for (std::size_t i = 0; i < counts.size(); ++i) found[i % bins] += counts[i] - gpu::poison;
  expect_words(found, expected);
}

Definition histogram(const std::string& id, std::string summary, bool local, std::uint32_t shards) {
  const auto pass = [=](Workbench& bench, const gpu::Shader& shader, std::uint64_t bytes) {
    const std::uint64_t tiles = bytes / (256 * atomic_items * 16);
    const gpu::Bytes counts = bench.target().slice(0, std::uint64_t{shards} * bins, 4);
    return Pass{.commands = {bench.device().prepare(shader, {word(tiles)}, {counts, bench.source()},
                                                    tiles)},
                .work = static_cast<double>(bytes) / 4,
                .output = counts,
                .verify = [=, &bench](Verifier& verifier, std::uint64_t /*passes*/) {
                  verifier.expect(counts, [=, &bench](const Words& found) {
                    verify_counts(bench, found, bytes / 4);
                  });
                }};
  };
  return {
      .id = id,
      .group = "atomics",
      .unit = "item/s",
      .summary = std::move(summary),
      .counted =
          "32-bit items read and counted. Adding up the copies of the histogram is not counted.",
      .checked = "Every bin must have grown by the host's count.",
      .kernels = {streaming_kernel(
          {.shader = {wgsl::atomic,
                      {{"local", local}, {"shards", shards}, {"items", atomic_items}},
                      id},
           .min_pass_bytes = block_bytes,
           .pass = pass})}};
}

}  // namespace

std::vector<Definition> atomic_probes() {
  return {histogram("atomic-direct",
                    "A skewed 32-bin histogram, by atomics on one copy in device memory", false, 1),
          histogram("atomic-workgroup",
                    "A skewed 32-bin histogram, counted in workgroup memory first", true, 1),
          histogram("atomic-sharded",
                    "A skewed 32-bin histogram, by atomics on 256 copies in device memory", false,
                    256)};
}

}  // namespace gpuassay::bench
