#pragma once

#include <optional>
#include <span>

namespace gpuassay::measure {

struct Summary {
  double min = 0;
  double median = 0;
  double mean = 0;
  double max = 0;
  /// The sample standard deviation, and half the width of the mean's 95% Student-t interval. Both
  /// are missing if there is only one value.
  std::optional<double> deviation;
  std::optional<double> interval95;
};

/// `values` must not be empty.
Summary summarize(std::span<const double> values);

/// Two times agree if they differ by no more than this share.
inline constexpr double agreement = 0.05;

/// The shortest time that a second time agrees with. A lone short time may be a false timestamp.
std::optional<double> confirmed_best(std::span<const double> times);

/// The time behind a row's best figure: the confirmed best or, if no two of the faster times agree,
/// the second shortest. `times` is not empty.
double headline(std::span<const double> times);

/// The share by which the middle time exceeds the shortest. Of two middle times it takes the
/// longer. `times` is not empty.
double spread(std::span<const double> times);

/// The 75th percentile of `values`, or 0 if there are none.
double upper_quartile(std::span<const double> values);

}  // namespace gpuassay::measure
