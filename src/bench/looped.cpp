#include "bench/looped.hpp"

#include <algorithm>

namespace gpuassay::bench {
namespace {

/// Enough that the last, partly filled wave of workgroups is a small part of a run on a large GPU.
constexpr std::uint64_t most_threads = std::uint64_t{1} << 22;
/// Enough that a thread's first loads and last stores are a small part of its work.
constexpr std::uint64_t ample_trips = 16;
/// Some drivers end any loop after 65,535 iterations.
constexpr std::uint64_t most_trips = 1 << 15;

gpu::Bytes output_of(const Workbench& bench, const Looped& looped, Grid grid) {
  return bench.target().slice(0, grid.workgroups * looped.threads * looped.words_per_thread, 4);
}

gpu::Dispatch dispatch_of(Workbench& bench, const Looped& looped, Grid grid) {
  return bench.device().prepare(looped.shader,
                                {static_cast<std::uint32_t>(grid.trips),
                                 static_cast<std::uint32_t>(grid.workgroups), bench.seed(), 0},
                                {output_of(bench, looped, grid)}, grid.workgroups,
                                looped.texture ? looped.texture(bench) : nullptr);
}

void check(Workbench& bench, const Looped& looped, Grid grid) {
  const gpu::Bytes output = output_of(bench, looped, grid);
  bench.run_poisoned({dispatch_of(bench, looped, grid)}, output);
  bench.check_periodic(
      output, static_cast<std::uint64_t>(looped.period) * looped.words_per_thread,
      [&](const Words& found) {
        expect_words(
            found, looped.expected({bench.seed(), static_cast<std::uint32_t>(grid.trips), found}));
      });
}

Job looped_job(Workbench& bench, const Looped& looped, Grid grid) {
  Job job{.work = grid.thread_trips(looped.threads) * looped.work_per_trip,
          .tuned = grid.describe(looped.threads),
          .run = bench.timed({dispatch_of(bench, looped, grid)}),
          .check = [=, &bench] {
            // A mistake in a cyclic pattern can cancel out over a round number of trips.
            check(bench, looped, {.workgroups = 4, .trips = 1});
            check(bench, looped, grid);
          }};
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
    : GridSizer(std::min(bench.target().size / 4 / words_per_thread, most_threads) / threads) {
  if (all_threads == 0) return;
  fixed_ = true;
  most_workgroups_ = gpu::divide_up(all_threads, threads);
  bench.require_room(most_workgroups_ * threads * words_per_thread * 4);
}

measure::SizeRange GridSizer::sizes() const {
  return {.most = (fixed_ ? 1 : most_workgroups_) * most_trips};
}

Grid GridSizer::grid(std::uint64_t size) const {
  if (fixed_) return {most_workgroups_, size};
  // Small sizes go to workgroups first.
  const std::uint64_t trips =
      std::max(std::min(1 + size / 256, ample_trips), gpu::divide_up(size, most_workgroups_));
  return {size / trips, trips};
}

Kernel looped_kernel(const Looped& looped, std::uint64_t threads) {
  const auto sizer = [=](const Workbench& bench) {
    return GridSizer(bench, looped.threads, looped.words_per_thread, threads);
  };
  return {
      .shader = looped.shader,
      .sizes = [=](const Workbench& bench) { return sizer(bench).sizes(); },
      .job = [=](Workbench& bench,
                 std::uint64_t size) { return looped_job(bench, looped, sizer(bench).grid(size)); },
      .parameters = {threads_parameter},
      .at =
          [=](const measure::Fields& point) {
            return looped_kernel(looped, value_or(point, "threads", 0));
          }};
}

}  // namespace gpuassay::bench
