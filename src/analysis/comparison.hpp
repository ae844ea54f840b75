// What changed from one result to another.
#pragma once

#include "measure/result_json.hpp"

namespace gpuassay::analysis {

/// The fields of a row's `tuned` that say which shape of a kernel calibration chose.
inline constexpr std::array shape_fields{"chains", "steps_per_trip", "workgroup_size",
                                         "vectors_per_thread"};

struct Difference {
  std::string id;
  measure::Fields params{};
  /// The id and params as one readable name.
  std::string label;
  /// faster, slower, same, too_noisy, added, lost, wrong, no_longer_ok, fixed or unmeasured.
  std::string verdict{};
  bool regression = false;
  /// The old and the new result as text: a figure or a status.
  std::string before{};
  std::string after{};
  /// The new time per unit of work divided by the old, so a ratio above 1 means slower.
  std::optional<double> best_ratio{};
  std::optional<double> sustained_ratio{};
};

struct Comparison {
  double threshold = 0;
  std::vector<std::string> warnings{};
  std::vector<Difference> rows{};

  std::size_t regressions() const {
    return std::ranges::count(rows, true, &Difference::regression);
  }
  std::size_t too_noisy() const {
    return std::ranges::count(rows, "too_noisy", &Difference::verdict);
  }
};

struct ComparisonOptions {
  /// The share by which a time may change and still count as the same.
  double threshold = 0.05;
  /// If there are any, only the rows whose id or group matches one are compared.
  std::vector<std::string> globs{};
  /// Leaves out the rows that only one of the results has.
  bool common_only = false;
};

Comparison compare(const measure::Result& before, const measure::Result& after,
                   const ComparisonOptions& options = {});

void to_json(Json& json, const Comparison& comparison);

}  // namespace gpuassay::analysis
