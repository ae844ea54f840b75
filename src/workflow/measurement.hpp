// What run, sweep and kernel share: from a list of benchmarks to a result.
#pragma once

#include "bench/sweep.hpp"
#include "workflow/measure.hpp"

namespace gpuassay::workflow {

struct MeasurementPlan {
  /// "run", "sweep" or "kernel".
  std::string kind;
  bench::Sweep sweep;
  /// An interrupted result, whose settings and finished rows are kept.
  std::optional<measure::Result> earlier{};
  /// When the job began.
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};

/// Measures the plan's benchmarks and their ceilings, and draws the conclusions.
JobResult measure_all(MeasurementPlan plan, const MeasureOptions& options, const Front& front);

}  // namespace gpuassay::workflow
