// Shared memory: its bandwidth, its bank conflicts, and the barrier that goes with it.
#include "bench/compute/workgroup_barrier.wgsl.hpp"
#include "bench/compute/workgroup_read.wgsl.hpp"
#include "bench/families.hpp"
#include "bench/looped.hpp"

namespace gpuassay::bench {
namespace {

constexpr std::uint32_t table_threads = 256;
constexpr std::uint32_t loads = 32;
constexpr std::uint32_t barriers = 8;

struct Table {
  /// Words in an element.
  std::uint32_t width;
  /// Elements between neighbouring lanes.
  std::uint32_t stride;

  /// The table takes only 8 KiB, so that it does not limit how many workgroups run at once.
  std::uint32_t count() const { return 2048 / width; }
};

Words table_sums(const LoopedBenchmark::Run& run, Table table) {
  const Words words = pattern(run.seed);
  Words trip_sums(table.count() / 2);
  for (std::uint32_t first = 0; first < trip_sums.size(); ++first) {
    for (std::uint32_t i = 0; i < loads * table.width; ++i) {
      trip_sums[first] += words[(first + i / table.width * 8) * 4 + i % table.width];
    }
  }
  Words sums(table_threads);
  for (std::uint32_t lane = 0; lane < table_threads; ++lane) {
    for (std::uint32_t trip = 0; trip < run.trips; ++trip) {
      sums[lane] += trip_sums[(lane * table.stride + trip * 8) % trip_sums.size()];
    }
  }
  return sums;
}

Definition reads(const std::string& id, std::string summary, Table table) {
  const bool vectors = table.width == 4;
  const gpu::Shader shader = probe_shader(wgsl::workgroup_read, id,
                                          {{"type", vectors ? "vec4u" : "u32"},
                                           {"component", vectors ? "" : ".x"},
                                           {"count", table.count()},
                                           {"fills", table.count() / table_threads},
                                           {"stride", table.stride},
                                           {"loads", loads}});
  return {.id = id,
          .group = "workgroup-memory",
          .unit = "B/s",
          .summary = std::move(summary),
          .counted = "Bytes that threads load from workgroup memory. Filling it is not counted.",
          .checked = "Each thread's sum of all that it loaded must equal the host's.",
          .kernels = {looped_kernel({.shader = shader,
                                     .work_per_trip = 4.0 * table.width * loads,
                                     .expected = [=](const LoopedBenchmark::Run& run) {
                                       return table_sums(run, table);
                                     }})}};
}

Words handed_on(const LoopedBenchmark::Run& run) {
  Words words(table_threads);
  for (std::uint32_t lane = 0; lane < table_threads; ++lane) words[lane] = run.seed ^ lane;
  Words next(table_threads);
  for (std::uint32_t step = 0; step < run.trips * barriers; ++step) {
    for (std::uint32_t lane = 0; lane < table_threads; ++lane)
      next[lane] = words[(lane + 129) % table_threads] * 5 + lane;
    words.swap(next);
  }
  return words;
}

}  // namespace

std::vector<Definition> workgroup_memory_probes() {
  return {reads("workgroup-memory-read",
                "Reading vectors from workgroup memory, with no bank conflict", {4, 1}),
          reads("workgroup-memory-conflict",
                "Reading words 128 bytes apart, all in one of 32 banks", {1, 32}),
          {.id = "workgroup-barrier",
           .group = "workgroup-memory",
           .unit = "barrier/s",
           .summary = "Barriers in workgroups of 256, each with a store and a load",
           .counted = "One for each barrier that a workgroup passes, summed over all workgroups.",
           .checked = "Threads pass words to each other across every barrier, and the final words "
                      "must equal the host's.",
           .kernels = {looped_kernel(
               {.shader = {wgsl::workgroup_barrier, {{"steps", barriers}}, "workgroup-barrier"},
                .work_per_trip = double{barriers} / table_threads,
                .expected = handed_on})}}};
}

}  // namespace gpuassay::bench
