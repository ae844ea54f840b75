#pragma once

#include <functional>
#include <optional>

#include "measure/sampler.hpp"

namespace gpuassay::measure {

enum class Timer { timestamp, wall };

/// The time of one run of some work, by the host's wall clock and by the device's timestamps.
struct Timing {
  double wall_ns = 0;
  std::optional<double> timestamp_ns;
  /// The part of the wall time that an empty submit takes too. Work that is timed on the host, such
  /// as a round trip, has none.
  double overhead_ns = 0;
  /// How much more the runtime may have added to the wall time. A browser adds milliseconds.
  double delay_ns = 0;

  double net_wall_ns() const { return wall_ns - overhead_ns; }
};

/// The smallest time that each timer can show, or 0 if that is not known. Browsers round both
/// timers, by as much as a millisecond.
struct ClockSteps {
  double wall_ns = 0;
  double timestamp_ns = 0;

  double of(Timer timer) const { return timer == Timer::wall ? wall_ns : timestamp_ns; }
};

/// A row is called coarse if its timer's step is over this share of a sample.
inline constexpr double max_step_share = 0.005;

/// Finds the step of the clock `now_ns` by watching it change.
double step_of_clock(const std::function<double()>& now_ns);

/// How long a sample should take so that it is not coarse, but at least `wanted_ns`. A sample grows
/// at most 12.5 times, and not past 50 ms.
double lengthened_sample_ns(double wanted_ns, double step_ns);

/// Times one benchmark by the device's timestamps for as long as they agree with the wall clock.
/// Once they disagree, it uses the wall clock minus the cost of an empty submit.
class CrossCheckedTimer {
 public:
  CrossCheckedTimer() = default;
  /// `trusted` says that the device's timestamps have already agreed with the wall clock. The wall
  /// clock may then exceed them by the time that the host and the runtime usually add.
  explicit CrossCheckedTimer(bool trusted, ClockSteps steps = {})
      : trusted_(trusted), steps_(steps) {}

  Reading read(const std::function<Timing()>& run);

  Timer timer() const { return timer_; }

 private:
  double by_wall_clock(const Timing& timing) const;

  Timer timer_ = Timer::timestamp;
  bool trusted_ = false;
  ClockSteps steps_;
};

}  // namespace gpuassay::measure
