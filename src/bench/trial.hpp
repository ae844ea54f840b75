#pragma once

#include "bench/benchmark.hpp"
#include "measure/timer.hpp"

namespace gpuassay::bench {

/// One benchmark on one device, in its fastest shape and at its calibrated size.
struct Trial {
  const Kernel* kernel = nullptr;
  Job job;
  measure::CrossCheckedTimer timer{0};

  measure::Reading read() { return timer.read(job.run); }
};

/// Calibrates benchmarks for one device.
class Calibrator {
 public:
  /// Measures the cost of an empty submit.
  explicit Calibrator(Workbench& bench);

  /// Picks the fastest of `kernels` and sizes it to take about `sample_time`. Nothing is checked
  /// yet.
  Trial calibrate(std::span<const Kernel> kernels, measure::Seconds sample_time) const;

  /// Runs `kernel` until the device's clocks have settled.
  void warm_up(const Kernel& kernel, measure::Seconds sample_time) const;

 private:
  /// Also returns the work per nanosecond of its last run.
  std::pair<Trial, double> size(const Kernel& kernel, measure::Seconds time) const;

  Workbench& bench_;
  double overhead_ns_;
};

}  // namespace gpuassay::bench
