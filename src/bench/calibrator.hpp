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

/// Sizes benchmarks so that a sample takes about `sample_time` on one device, or longer where the
/// timer is too coarse for that.
class Calibrator {
 public:
  Calibrator(Workbench& bench, measure::Seconds sample_time)
      : bench_(bench), sample_time_(sample_time) {}

  void set_sample_time(measure::Seconds time) { sample_time_ = time; }

  /// The least time that `kernel` may take at its smallest size, after allowing for the timer's
  /// errors. No output is checked here.
  measure::Seconds least_time(const KernelVariant& kernel);

  /// Sizes each of `kernels` and returns the fastest. No output is checked here.
  Trial calibrate(std::span<const KernelVariant> kernels);

  /// Runs `kernel` until the device's clocks have settled.
  void warm_up(const KernelVariant& kernel);
  /// Reruns the warm-up kernel until it is as fast as it was at the end of `warm_up`.
  void regain_clocks();

  bool trusts_timestamps() const { return timestamps_trusted_; }
  measure::CrossCheckedTimer new_timer() const;

 private:
  /// A kernel at a size at which it has been run once.
  struct Sized {
    Trial trial;
    std::uint64_t size = 0;
    double ns = 0;

    double rate() const { return trial.job.work / ns; }
  };

  double sample_ns(measure::Timer timer) const;
  Trial fastest_of(std::span<const KernelVariant> kernels, double whole_ns);
  Sized sized_by_time(const KernelVariant& kernel, double target_ns);
  Sized sized_by_work(const KernelVariant& kernel, double work);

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
