#pragma once

#include <functional>
#include <optional>

#include "measure/sampler.hpp"

namespace gpuassay::measure {

enum class Timer { timestamp, wall };

/// One run of some work, by both timers.
struct Timing {
  double wall_ns = 0;
  std::optional<double> timestamp_ns;
  /// The part of the wall time that an empty submit takes too. Work that is timed on the host, such
  /// as a round trip, has none.
  double overhead_ns = 0;

  double net_wall_ns() const { return wall_ns - overhead_ns; }
};

/// Times one benchmark by timestamps for as long as the wall clock bears them out, and from then on
/// by the wall clock less the cost of an empty submit.
class CrossCheckedTimer {
 public:
  CrossCheckedTimer() = default;
  /// The wall clock may read this much longer than it otherwise may.
  explicit CrossCheckedTimer(double allowance_ns) : allowance_ns_(allowance_ns) {}

  Reading read(const std::function<Timing()>& run);

  Timer timer() const { return timer_; }

 private:
  Timer timer_ = Timer::timestamp;
  double allowance_ns_ = 0;
};

}  // namespace gpuassay::measure
