// Measures benchmarks in a child process, and gathers their rows in this one.
#pragma once

#include "bench/benchmark.hpp"
#include "cli/commands.hpp"

namespace gpuassay::cli {

struct Supervised {
  const RunRequest& request;
  const Hooks& hooks;
  /// One for each row of the result.
  const std::vector<bench::Benchmark>& benchmarks;
  std::function<measure::Settings(AdapterType)> settings_for;
  /// Whether to go on in a new process when one row hangs or ends the last.
  bool outlive_a_row = false;
  /// Called every few seconds while rows are being finished.
  std::function<void()> checkpoint;
};

/// Fills in the rows of `result` that have not run, as far as it gets, and returns what stopped it.
std::optional<Error> supervise(const Supervised& job, measure::Result& result);

}  // namespace gpuassay::cli
