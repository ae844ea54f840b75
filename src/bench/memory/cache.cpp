// Bandwidth and latency over the size of the working set. The steps in these curves are the caches.
#include <algorithm>
#include <bit>

#include "bench/families.hpp"
#include "bench/looped.hpp"
#include "bench/memory/chase.wgsl.hpp"
#include "bench/memory/read.wgsl.hpp"
#include "bench/streaming.hpp"

namespace gpuassay::bench {
namespace {

constexpr std::int64_t smallest_window = 8 << 10;
constexpr std::int64_t largest_window = 512 << 20;

constexpr std::int64_t cache_threads = 256;
constexpr std::int64_t cache_items = 16;
constexpr std::uint64_t cache_tile_bytes = cache_threads * cache_items * 16;

// Word addresses step by whole 128-byte lines. With an odd number of lines as the increment, this
// generator visits every line of any power-of-two window before it repeats.
constexpr std::uint32_t line_words = 32;
constexpr std::uint32_t multiplier = 1664525;
constexpr std::uint32_t increment = 31684507 * line_words;
constexpr std::int64_t steps_per_trip = 32;

gpu::Shader wrapping_reader() {
  return probe_shader(wgsl::read, "cache-bandwidth",
                      {{"threads", cache_threads}, {"items", cache_items}, {"wraps", true}});
}

/// Reads `bytes` in all, going round and round the first `window` bytes of the source.
Pass laps(Workbench& bench, std::uint64_t window, std::uint64_t bytes) {
  const std::uint64_t tiles = base::divide_up(bytes, cache_tile_bytes);
  const gpu::Bytes sums = bench.target().slice(0, tiles, 4);
  const auto verify = [=, &bench](Verifier& verifier, std::uint64_t /*passes*/) {
    Words expected = bench.source_sums(std::min(window, cache_tile_bytes) / 4,
                                       base::divide_up(window, cache_tile_bytes));
    expected.front() *= word(base::divide_up(cache_tile_bytes, window));
    verifier.expect_equal(sums, expected);
  };
  return {
      .commands = {bench.device().prepare(wrapping_reader(), {word(tiles), word(window / 16 - 1)},
                                          {sums, bench.source()}, tiles)},
      .work = static_cast<double>(tiles * cache_tile_bytes),
      .output = sums,
      .verify = verify};
}

KernelVariant sized_by_window(KernelVariant kernel,
                              const std::function<KernelVariant(std::int64_t)>& make) {
  kernel.parameters = {
      {"size", "Bytes of the working set, a power of two, at least 1 KiB", 1 << 30}};
  kernel.at = [=](const measure::Fields& point) {
    return make(static_cast<std::int64_t>(window_at(point, 1024, 0)));
  };
  return kernel;
}

KernelVariant bandwidth_kernel(std::int64_t window) {
  return streaming_kernel(
      {.shader = wrapping_reader(),
       .extent =
           [=](const Workbench& bench) {
             bench.require_room(window);
             return std::uint64_t{16} << 30;
           },
       .min_pass_bytes = static_cast<std::uint64_t>(window),
       .pass = [=](Workbench& bench, const gpu::Shader&,
                   std::uint64_t bytes) { return laps(bench, window, bytes); }});
}

Definition bandwidth_point(std::int64_t window) {
  return {.id = "cache-bandwidth",
          .params = {{"working_set_bytes", window}},
          .group = "cache",
          .unit = "B/s",
          .summary = "Read bandwidth at each size of working set",
          .counted = "Bytes read by all workgroups, which read the same working set repeatedly.",
          .checked =
              "Each workgroup sums the words that it reads, and every sum must equal the host's.",
          .kernels = {sized_by_window(bandwidth_kernel(window), bandwidth_kernel)}};
}

Job chase_job(Workbench& bench, const gpu::Shader& shader, std::uint64_t window,
              std::uint64_t trips) {
  bench.require_room(window);
  const std::uint32_t mask = word(window / 4 - 1);
  const std::uint32_t start = bench.seed() * line_words;
  const gpu::Bytes output = bench.target().slice(0, 4);
  const gpu::Dispatch chase =
      bench.device().prepare(shader, {word(trips), mask, start, 0}, {output, bench.source()}, 1);
  const std::uint64_t steps = trips * steps_per_trip;
  // One thread is too slow to go round a large window in a sample, so the whole device first reads
  // the window a few times. That leaves the caches as a long walk would, even a cache that is split
  // into partitions, and evicts the last sample's lines if the window does not fit. The first,
  // short steps of calibration skip this warm-up.
  gpu::Commands warm_up;
  if (trips > 16) {
    warm_up = laps(bench, window, std::max(window, std::min(32 * window, bench.source().size / 2)))
                  .commands;
  }
  return {.work = static_cast<double>(steps),
          .tuned = {{"steps", static_cast<std::int64_t>(steps)}},
          .run = bench.timed({chase}, warm_up),
          .check = bench.check_with([=, &bench](Verifier& verifier) {
            std::uint32_t state = start;
            std::uint32_t sum = 0;
            for (std::uint64_t step = 0; step < steps; ++step) {
              state = state * multiplier + increment;
              sum += bench.source_word(state & mask);
            }
            verifier.run_poisoned({chase}, output);
            verifier.expect_equal(output, {sum});
          })};
}

/// With no `window`, the window is as large as the source allows, up to `largest_window`.
KernelVariant chase_kernel(const std::string& id, std::optional<std::int64_t> window) {
  const gpu::Shader shader{
      wgsl::chase,
      {{"steps", steps_per_trip}, {"multiplier", multiplier}, {"increment", increment}},
      id};
  const auto job = [=](Workbench& bench, std::uint64_t trips) {
    const std::uint64_t bytes = window.value_or(
        std::min<std::uint64_t>(std::bit_floor(bench.source().size), largest_window));
    Job chase = chase_job(bench, shader, bytes, trips);
    if (!window) note_working_set(chase, bytes);
    return chase;
  };
  return {
      .shader = shader, .sizes = [](const Workbench&) { return GridSizer(1).sizes(); }, .job = job};
}

Definition latency(const std::string& id, std::string summary, std::optional<std::int64_t> window) {
  return {.id = id,
          .params = window ? measure::Fields{{"working_set_bytes", *window}} : measure::Fields{},
          .group = "cache",
          .unit = "s",
          .better = measure::Better::lower,
          .summary = std::move(summary),
          .counted =
              "The time of one load in a chain where each load waits for the previous load. The "
              "time includes a few instructions that form the address and check its bounds.",
          .checked = "The sum of all loaded words must equal that of the same walk on the host.",
          .kernels = {sized_by_window(chase_kernel(id, window),
                                      [=](std::int64_t size) { return chase_kernel(id, size); })}};
}

}  // namespace

std::vector<Definition> cache_probes() {
  std::vector all{
      latency("read-dependent-chain", "Memory latency: one thread chasing a random cycle", {})};
  for (std::int64_t window = smallest_window; window <= largest_window; window *= 2) {
    all.push_back(bandwidth_point(window));
  }
  for (std::int64_t window = smallest_window; window <= largest_window; window *= 2) {
    all.push_back(latency("cache-latency", "Load latency at each size of working set", window));
  }
  return all;
}

}  // namespace gpuassay::bench
