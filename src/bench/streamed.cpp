#include "bench/streamed.hpp"

#include <algorithm>

namespace gpuassay::bench {
namespace {

Job streamed_job(Workbench& bench, const Streamed& streamed, std::uint64_t blocks) {
  const std::uint64_t extent = streamed.extent(bench) / block_bytes;
  const std::uint64_t length = std::min(blocks, extent);
  const std::uint64_t passes = (blocks + length / 2) / length;
  const auto make = [=, &bench] {
    return streamed.pass(bench, streamed.shader, length * block_bytes);
  };
  std::function<Pass()> current = [=, &bench] {
    return bench.latest(streamed.heavy + std::to_string(length), make);
  };
  if (streamed.heavy.empty()) current = [held = make()] { return held; };

  const auto run = [=, &bench] {
    const Pass pass = current();
    gpu::Commands all;
    for (std::uint64_t i = 0; i < passes; ++i)
      all.insert(all.end(), pass.commands.begin(), pass.commands.end());
    return bench.timed(
        all, pass.in_place ? gpu::Commands{bench.fill(pass.output, false)} : pass.setup)();
  };
  const auto check = [=, &bench] {
    const Pass pass = current();
    const gpu::Dispatch reset = bench.fill(pass.output, /*poison=*/!pass.in_place);
    for (const gpu::Commands& step : {pass.setup, {reset}, pass.commands})
      bench.device().submit(step);
    pass.verify();
  };
  const Pass pass = current();
  Job job{.work = pass.work * static_cast<double>(passes),
          .tuned = pass.tuned,
          .run = run,
          .check = check};
  job.tuned["dispatches"] = std::int64_t(passes * pass.commands.size());
  if (pass.working_set) note_working_set(job, *pass.working_set);
  return job;
}

}  // namespace

void note_working_set(Job& job, std::uint64_t bytes) {
  job.tuned["working_set_bytes"] = std::int64_t(bytes);
  if (bytes < measure::past_cache_bytes) job.notes.emplace_back(measure::may_fit_in_cache);
}

Kernel streamed_kernel(const Streamed& streamed) {
  return {.shader = streamed.shader,
          .shape = streamed.shape,
          .sizes =
              [=](const Workbench& bench) {
                // The cap on passes ends the search for a kernel that does nothing.
                const std::uint64_t extent = streamed.extent(bench);
                return measure::SizeRange{.wanted = std::min(streamed.wanted, extent) / block_bytes,
                                          .most = extent / block_bytes * 4096};
              },
          .job = [=](Workbench& bench,
                     std::uint64_t blocks) { return streamed_job(bench, streamed, blocks); }};
}

Pass tile_sum_pass(Workbench& bench, const gpu::Shader& shader, std::uint64_t bytes,
                   std::uint64_t tile_bytes, std::uint64_t tiles_per_workgroup) {
  const std::uint64_t tiles = bytes / tile_bytes;
  const gpu::Bytes sums = bench.target().slice(0, tiles, 4);
  return {.commands = {bench.device().prepare(shader, {word(tiles)}, {sums, bench.source()},
                                              gpu::divide_up(tiles, tiles_per_workgroup))},
          .work = static_cast<double>(bytes),
          .working_set = bytes,
          .output = sums,
          .verify = [=, &bench] { bench.check_equal(sums, bench.source_sums(tile_bytes / 4)); }};
}

}  // namespace gpuassay::bench
