#pragma once

#include <optional>
#include <span>

namespace gpuassay::measure {

struct Summary {
  double min = 0;
  double median = 0;
  double mean = 0;
  double max = 0;
  /// The sample standard deviation, and half the width of the mean's 95% Student-t interval.
  /// One value has neither.
  std::optional<double> deviation;
  std::optional<double> interval95;
};

/// `values` is not empty.
Summary summarize(std::span<const double> values);

/// The shortest time that another comes within 5% of. A lone short time may be a false timestamp.
std::optional<double> confirmed_best(std::span<const double> times);

/// The confirmed best or, when no two times agree, the second shortest. `times` is not empty.
double headline(std::span<const double> times);

}  // namespace gpuassay::measure
