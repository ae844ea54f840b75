#pragma once

#include "bench/benchmark.hpp"
#include "measure/timer.hpp"

namespace gpuassay::bench {

/// One benchmark on one device, in its fastest shape and at its calibrated size.
struct Trial {
  const Kernel* kernel = nullptr;
  Job job;
  measure::CrossCheckedTimer timer;

  measure::Reading read();
};

/// Picks the fastest of `kernels` and sizes it to take about `sample_time`. Nothing is checked yet.
Trial calibrate(Workbench& bench, std::span<const Kernel> kernels, measure::Seconds sample_time);

/// Runs `kernel` until the device's clocks have settled.
void warm_up(Workbench& bench, const Kernel& kernel, measure::Seconds sample_time);

}  // namespace gpuassay::bench
