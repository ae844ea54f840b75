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
};

/// Times one benchmark by timestamps for as long as the wall clock bears them out, and from then on
/// by the wall clock less the cost of an empty submit.
class CrossCheckedTimer {
 public:
  explicit CrossCheckedTimer(double overhead_ns) : overhead_ns_(overhead_ns) {}

  Reading read(const std::function<Timing()>& run);

  Timer timer() const { return timer_; }

 private:
  double overhead_ns_;
  Timer timer_ = Timer::timestamp;
};

}  // namespace gpuassay::measure
