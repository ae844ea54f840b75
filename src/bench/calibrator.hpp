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

  /// Picks the fastest of `kernels`. Nothing is checked yet.
  Trial calibrate(std::span<const KernelVariant> kernels);

  /// Runs `kernel` until the device's clocks have settled.
  void warm_up(const KernelVariant& kernel);
  /// Runs it again until it is as fast as it was then.
  void regain_clocks();

 private:
  /// Also returns the work per nanosecond of its last run.
  std::pair<Trial, double> sized(const KernelVariant& kernel);

  Workbench& bench_;
  measure::Seconds sample_time_;
  Trial load_;
  double load_ns_ = 0;
  /// Until then sizing goes by the wall clock, since timestamps that read short would lead it into
  /// the watchdog. From then on it does not, since a busy host would make it stop short.
  bool timestamps_borne_out_ = false;
};

}  // namespace gpuassay::bench
