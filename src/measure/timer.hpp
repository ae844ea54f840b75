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

  double net_wall_ns() const { return wall_ns - overhead_ns; }
};

/// Times one benchmark by the device's timestamps for as long as they agree with the wall clock.
/// Once they disagree, it uses the wall clock minus the cost of an empty submit.
class CrossCheckedTimer {
 public:
  CrossCheckedTimer() = default;
  /// `allowance_ns` is extra time by which the wall clock may exceed the timestamps and still
  /// agree.
  explicit CrossCheckedTimer(double allowance_ns) : allowance_ns_(allowance_ns) {}

  Reading read(const std::function<Timing()>& run);

  Timer timer() const { return timer_; }

 private:
  Timer timer_ = Timer::timestamp;
  double allowance_ns_ = 0;
};

}  // namespace gpuassay::measure
