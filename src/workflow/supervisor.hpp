// Measures benchmarks in a task, and gathers their rows as they arrive.
#pragma once

#include "bench/sweep.hpp"
#include "workflow/measure.hpp"

namespace gpuassay::workflow {

struct SupervisedRun {
  const MeasureOptions& options;
  const Front& front;
  /// One benchmark for each row that the result starts with.
  const std::vector<bench::Definition>& benchmarks;
  std::function<measure::Settings(AdapterType)> settings_for;
  /// Whether to continue in a new task after a row has hung or crashed the previous task.
  bool go_on_after_crash = false;
  Checkpoints& checkpoints;
  /// If set, it adds rows once the benchmarks have run.
  const bench::Search& search;
  /// The time since the job began.
  std::function<measure::Seconds()> spent;
};

/// Fills in the rows of `result` that have not run, as far as it gets. Returns the first error that
/// ended a task.
std::optional<Error> supervise(const SupervisedRun& job, measure::Result& result);

}  // namespace gpuassay::workflow
