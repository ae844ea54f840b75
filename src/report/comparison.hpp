// What changed from one result to another.
#pragma once

#include "measure/result_json.hpp"
#include "report/text.hpp"

namespace gpuassay::report {

struct Difference {
  std::string id;
  measure::Fields params{};
  /// The two together, for people.
  std::string label;
  /// faster, slower, same, too_noisy, added, lost, wrong, no_longer_ok, fixed or unmeasured.
  std::string verdict{};
  bool regression = false;
  /// Each is a figure or a status.
  std::string before{};
  std::string after{};
  /// The new time for a unit of work over the old.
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
};

Comparison compare(const measure::Result& before, const measure::Result& after, double threshold);

std::string comparison_table(const Comparison& comparison, const Style& style);
void to_json(Json& json, const Comparison& comparison);

}  // namespace gpuassay::report
