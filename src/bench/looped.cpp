#include "bench/looped.hpp"

#include <algorithm>

namespace gpuassay::bench {
namespace {

/// With this many threads, the last, partly filled wave of workgroups is a small part of a run even
/// on a large GPU.
constexpr std::uint64_t max_grid_threads = std::uint64_t{1} << 22;

gpu::Bytes output_of(const Workbench& bench, const LoopedBenchmark& looped, Grid grid) {
  return bench.target().slice(0, grid.workgroups * looped.threads * looped.words_per_thread, 4);
}

gpu::Dispatch dispatch_of(Workbench& bench, const LoopedBenchmark& looped, Grid grid) {
  std::vector buffers{output_of(bench, looped, grid)};
  if (looped.input) buffers.push_back(bench.device().upload(looped.input(bench.seed())));
  return bench.device().prepare(
      looped.shader,
      {static_cast<std::uint32_t>(grid.trips), static_cast<std::uint32_t>(grid.workgroups),
       bench.seed(), 0},
      buffers, grid.workgroups,
      looped.textures ? looped.textures(bench) : std::vector<gpu::Resource>());
}

void verify_run(Workbench& bench, Verifier& verifier, const LoopedBenchmark& looped, Grid grid) {
  const gpu::Bytes output = output_of(bench, looped, grid);
  verifier.run_poisoned({dispatch_of(bench, looped, grid)}, output);
  verifier.expect_periodic(
      output, static_cast<std::uint64_t>(looped.period) * looped.words_per_thread,
      [expected = looped.expected, seed = bench.seed(), grid](const Words& found) {
        expect_words(found, expected({seed, word(grid.trips), found}));
      });
}

Job looped_job(Workbench& bench, const LoopedBenchmark& looped, Grid grid) {
  // A mistake in a cyclic pattern can cancel out over a round number of trips, but not over one.
  const auto verify_one_trip = [=, &bench](Verifier& verifier) {
    verify_run(bench, verifier, looped, {.workgroups = 4, .trips = 1});
  };
  Job job{.work = grid.thread_trips(looped.threads) * looped.work_per_trip,
          .tuned = grid.describe(looped.threads),
          .run = bench.timed({dispatch_of(bench, looped, grid)}),
          .check = bench.check_with([=, &bench](Verifier& verifier) {
            verify_one_trip(verifier);
            verify_run(bench, verifier, looped, grid);
          }),
          .first_check = bench.check_with(verify_one_trip)};
  if (looped.observe) {
    job.observe = [=, &bench](measure::Row& row) {
      looped.observe(bench.device().download(bench.target().slice(0, looped.words_per_thread, 4)),
                     row);
    };
  }
  return job;
}

}  // namespace

measure::Fields Grid::describe(int threads) const {
  return {{"threads", static_cast<std::int64_t>(workgroups) * threads},
          {"trips", static_cast<std::int64_t>(trips)}};
}

GridSizer::GridSizer(const Workbench& bench, int threads, int words_per_thread,
                     std::uint64_t all_threads)
    : GridSizer(std::min(bench.target().size / 4 / words_per_thread, max_grid_threads) / threads) {
  if (all_threads == 0) return;
  fixed_ = true;
  max_workgroups_ = base::divide_up(all_threads, threads);
  bench.require_room(max_workgroups_ * threads * words_per_thread * 4);
}

measure::SizeRange GridSizer::sizes(std::uint64_t trip_limit) const {
  return {.max_size = (fixed_ ? 1 : max_workgroups_) * std::min(trip_limit, max_trips)};
}

Grid GridSizer::grid(std::uint64_t size, std::uint64_t ample_trips) const {
  if (fixed_) return {max_workgroups_, size};
  // While the size is small, growth adds workgroups before it adds trips.
  const std::uint64_t trips =
      std::max(std::min(1 + size / 256, ample_trips), base::divide_up(size, max_workgroups_));
  return {size / trips, trips};
}

KernelVariant looped_kernel(const LoopedBenchmark& looped, std::uint64_t threads) {
  const auto sizer = [=](const Workbench& bench) {
    return GridSizer(bench, looped.threads, looped.words_per_thread, threads);
  };
  return {.shader = looped.shader,
          .sizes = [=](const Workbench& bench) { return sizer(bench).sizes(looped.trips.max); },
          .job =
              [=](Workbench& bench, std::uint64_t size) {
                return looped_job(bench, looped, sizer(bench).grid(size, looped.trips.ample));
              },
          .parameters = {threads_parameter},
          .at =
              [=](const measure::Fields& point) {
                return looped_kernel(looped, value_or(point, "threads", 0));
              }};
}

}  // namespace gpuassay::bench
