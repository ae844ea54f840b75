#include "measure/timer.hpp"

namespace gpuassay::measure {

Reading CrossCheckedTimer::read(const std::function<Timing()>& run) {
  Timing timing = run();
  if (timer_ == Timer::wall) return {.ns = timing.net_wall_ns()};

  for (int attempt = 1;; ++attempt) {
    const double stamp = timing.timestamp_ns.value_or(0);
    // The timestamps' span must lie inside the wall clock's. The 1% allows for drift between the
    // device's clock and the host's.
    const bool possible = stamp > 0 && stamp <= timing.wall_ns * 1.01;
    if (possible && stamp >= 0.8 * (timing.wall_ns - 2 * timing.overhead_ns - allowance_ns_))
      return {.ns = stamp};
    // A span far under the wall clock's may only mean that the host woke late, so the work is run
    // again.
    if (!possible || attempt == 4) break;
    timing = run();
  }
  timer_ = Timer::wall;
  return {.ns = timing.net_wall_ns(), .starts_over = true};
}

}  // namespace gpuassay::measure
