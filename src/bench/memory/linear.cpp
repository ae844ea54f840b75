// Device memory bandwidth: one pass over a working set far larger than any cache.
#include <algorithm>
#include <numeric>

#include "bench/families.hpp"
#include "bench/memory/linear.wgsl.hpp"
#include "bench/pattern.wgsl.hpp"

namespace gpuassay::bench {
namespace {

/// The size that calibration grows counts these. Every tile divides it.
constexpr std::uint64_t block_bytes = 256 << 10;

/// Four times the 64 MiB or so of last-level cache that large GPUs have.
constexpr std::uint64_t past_cache_bytes = 256 << 20;

struct Shape {
  std::int64_t threads;
  std::int64_t items;

  std::uint64_t tile_bytes() const { return threads * items * 16; }
};

/// One period of the sums of the source's tiles.
Words tile_sums(const Workbench& bench, std::uint64_t tile_words) {
  const Words words = pattern(bench.seed());
  Words before(words.size() + 1);
  std::partial_sum(words.begin(), words.end(), before.begin() + 1);
  const auto sum_before = [&](std::uint64_t word) {
    return static_cast<std::uint32_t>(word / words.size() * before.back()) +
           before[word % words.size()];
  };
  Words sums(pattern_period);
  for (std::uint64_t tile = 0; tile < sums.size(); ++tile) {
    sums[tile] = sum_before((tile + 1) * tile_words) - sum_before(tile * tile_words);
  }
  return sums;
}

Job linear_job(Workbench& bench, const gpu::Shader& shader, const std::string& mode, Shape shape,
               std::uint64_t blocks) {
  const std::uint64_t bytes = std::min(blocks * block_bytes, bench.source().size);
  const std::uint64_t passes = blocks * block_bytes / bytes;
  const std::uint64_t tiles = bytes / shape.tile_bytes();
  // A copy must not pass on what an earlier write left behind, so the two patterns differ.
  const std::uint32_t seed = mode == "write" ? ~bench.seed() : bench.seed();

  const gpu::Bytes output = bench.target().slice(0, mode == "read" ? tiles * 4 : bytes);
  std::vector buffers{output};
  if (mode != "write") buffers.push_back(bench.source().slice(0, bytes));
  const gpu::Dispatch pass =
      bench.device().prepare(shader, {static_cast<std::uint32_t>(tiles), seed}, buffers, tiles);

  const std::uint64_t working_set = mode == "copy" ? 2 * bytes : bytes;
  Job job{.work = static_cast<double>(working_set * passes),
          .tuned = {{"working_set_bytes", std::int64_t(working_set)},
                    {"dispatches", std::int64_t(passes)}},
          .run = bench.timed(gpu::Commands(passes, pass)),
          .check = [=, &bench] {
            bench.run_poisoned({pass}, output);
            bench.check_equal(
                output, mode == "read" ? tile_sums(bench, shape.tile_bytes() / 4) : pattern(seed));
          }};
  if (working_set < past_cache_bytes) job.notes.emplace_back("working set may fit in cache");
  return job;
}

Benchmark linear(const std::string& mode, const std::vector<Shape>& shapes, Benchmark benchmark) {
  benchmark.id = mode + "-linear";
  benchmark.group = "memory";
  benchmark.unit = "B/s";
  for (const Shape shape : shapes) {
    const gpu::Shader shader{wgsl::linear,
                             {{"mode", mode},
                              {"threads", shape.threads},
                              {"items", shape.items},
                              {"pattern", std::string(wgsl::pattern.text)}},
                             benchmark.id};
    benchmark.kernels.push_back(
        {.shader = shader,
         .shape = {{"workgroup_size", shape.threads}, {"vectors_per_thread", shape.items}},
         .sizes =
             [](const Workbench& bench) {
               return measure::SizeRange{.wanted = bench.source().size / block_bytes};
             },
         .job =
             [=](Workbench& bench, std::uint64_t blocks) {
               return linear_job(bench, shader, mode, shape, blocks);
             }});
  }
  return benchmark;
}

}  // namespace

std::vector<Benchmark> linear_memory_probes() {
  const std::string every_word =
      "The output is poisoned first. The host compares the first 1 MiB with the pattern, and the "
      "device shows that every later word repeats it.";
  return {
      linear("read", {{256, 8}, {256, 2}, {64, 32}},
             {.summary = "Reading device memory in order",
              .counted = "Bytes read. The one word that each workgroup writes is not counted.",
              .checked = "Each workgroup sums the seeded, incompressible words that it reads, and "
                         "every sum must equal the host's."}),
      linear("write", {{256, 1}, {128, 2}, {256, 8}},
             {.summary = "Writing device memory in order",
              .counted = "Bytes written. Making the incompressible words is not counted.",
              .checked = every_word}),
      linear("copy", {{256, 1}, {128, 2}, {256, 8}},
             {.summary = "Copying device memory in a shader",
              .counted = "Bytes read plus bytes written.",
              .checked = every_word}),
  };
}

}  // namespace gpuassay::bench
