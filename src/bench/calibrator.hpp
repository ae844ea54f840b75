// Calibration: finds the size and the kernel variant with which each benchmark will be sampled.
#pragma once

#include "bench/definition.hpp"
#include "measure/timer.hpp"

namespace gpuassay::bench {

/// One benchmark on one device, in its fastest shape and at its calibrated size.
struct Trial {
  const KernelVariant* kernel = nullptr;
  Job job;
  measure::CrossCheckedTimer timer;

  measure::Reading read();
};

/// Sizes benchmarks so that a sample takes about `sample_time` on one device.
class Calibrator {
 public:
  Calibrator(Workbench& bench, measure::Seconds sample_time)
      : bench_(bench), sample_time_(sample_time) {}

  /// Sizes each of `kernels` and returns the fastest. No output is checked here.
  Trial calibrate(std::span<const KernelVariant> kernels);

  /// Runs `kernel` until the device's clocks have settled.
  void warm_up(const KernelVariant& kernel);
  /// Reruns the warm-up kernel until it is as fast as it was at the end of `warm_up`.
  void regain_clocks();

 private:
  /// Returns `kernel` at its calibrated size, and the work per nanosecond of its last run.
  std::pair<Trial, double> sized(const KernelVariant& kernel);

  Workbench& bench_;
  measure::Seconds sample_time_;
  Trial load_;
  double load_ns_ = 0;
  /// Set once the device's timestamps have agreed with the wall clock. Before that, sizing uses the
  /// wall clock, because timestamps that read too short would grow a job until the driver's
  /// watchdog resets the device. After that it uses timestamps, because a busy host inflates the
  /// wall clock and would leave jobs too small.
  bool timestamps_trusted_ = false;
};

}  // namespace gpuassay::bench
