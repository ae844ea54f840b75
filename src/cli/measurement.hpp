// What `run`, `sweep` and `kernel` share: from benchmarks to a report and an exit code.
#pragma once

#include "bench/sweep.hpp"
#include "cli/commands.hpp"

namespace gpuassay::cli {

struct Measurement {
  /// As in the result file.
  std::string kind;
  bench::Sweep sweep;
  /// An interrupted result, whose settings and finished rows are kept.
  std::optional<measure::Result> earlier{};
};

/// `request` is one from for_each_card.
int measure_and_report(Measurement measurement, const RunRequest& request, const Hooks& hooks);

}  // namespace gpuassay::cli
