#include "bench/streamed.hpp"

#include <algorithm>

namespace gpuassay::bench {
namespace {

Job streamed_job(Workbench& bench, const Streamed& streamed, std::uint64_t blocks) {
  const std::uint64_t extent = streamed.extent(bench) / block_bytes;
  const std::uint64_t length = std::min(blocks, extent);
  const std::uint64_t passes = (blocks + length / 2) / length;
  const Pass pass = streamed.pass(bench, streamed.shader, length * block_bytes);
  const gpu::Dispatch reset = bench.fill(pass.output, /*poison=*/!pass.in_place);

  gpu::Commands all;
  for (std::uint64_t i = 0; i < passes; ++i)
    all.insert(all.end(), pass.commands.begin(), pass.commands.end());

  Job job{.work = pass.work * static_cast<double>(passes),
          .tuned = pass.tuned,
          .run = bench.timed(all, pass.in_place ? gpu::Commands{reset} : pass.setup),
          .check = [=, &bench] {
            for (const gpu::Commands& step : {pass.setup, {reset}, pass.commands})
              bench.device().submit(step);
            pass.verify();
          }};
  job.tuned["dispatches"] = std::int64_t(all.size());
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
