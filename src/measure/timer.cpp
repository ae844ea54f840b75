#include "measure/timer.hpp"

#include <algorithm>
#include <cmath>

namespace gpuassay::measure {

double step_of_clock(const std::function<double()>& now_ns) {
  double step = INFINITY;
  double last = now_ns();
  for (int changes = 0; changes < 5;) {
    const double now = now_ns();
    if (now == last) continue;
    step = std::min(step, now - last);
    last = now;
    ++changes;
  }
  return step;
}

double lengthened_sample_ns(double wanted_ns, double step_ns) {
  // Calibration accepts a sample that takes four fifths of the time that it aims for.
  const double enough_ns = step_ns / max_step_share * 1.25;
  return std::max(wanted_ns, std::min({enough_ns, 12.5 * wanted_ns, 50e6}));
}

// Work that is shorter than the clock's step may read as no time at all. It counts as one step.
double CrossCheckedTimer::by_wall_clock(const Timing& timing) const {
  return std::max(timing.net_wall_ns(), steps_.wall_ns);
}

Reading CrossCheckedTimer::read(const std::function<Timing()>& run) {
  Timing timing = run();
  if (timer_ == Timer::wall) return {.ns = by_wall_clock(timing)};

  for (int attempt = 1;; ++attempt) {
    const double stamp = timing.timestamp_ns.value_or(0);
    // The timestamps' span must lie inside the wall clock's. The 1% allows for drift between the
    // device's clock and the host's.
    const double rounding = steps_.wall_ns + steps_.timestamp_ns;
    const bool possible = stamp > 0 && stamp <= timing.wall_ns * 1.01 + rounding;
    // The host's share of a short run of many dispatches is no sign of false timestamps.
    constexpr double host_share_ns = 300e3;
    const double allowed = rounding + (trusted_ ? host_share_ns + timing.delay_ns : 0);
    if (possible && stamp >= 0.8 * (timing.wall_ns - 2 * timing.overhead_ns - allowed))
      return {.ns = stamp};
    // A span far under the wall clock's may only mean that the host woke late, so the work is run
    // again.
    if (!possible || attempt == 4) break;
    timing = run();
  }
  timer_ = Timer::wall;
  return {.ns = by_wall_clock(timing), .starts_over = true};
}

}  // namespace gpuassay::measure
