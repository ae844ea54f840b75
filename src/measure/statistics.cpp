#include "measure/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

namespace gpuassay::measure {
namespace {

std::vector<double> sorted(std::span<const double> values) {
  std::vector<double> copy(values.begin(), values.end());
  std::ranges::sort(copy);
  return copy;
}

/// The 97.5th percentile of Student's t.
double student_t(std::size_t freedom) {
  constexpr std::array exact{12.7062, 4.3027, 3.1824, 2.7764, 2.5706,
                             2.4469,  2.3646, 2.3060, 2.2622, 2.2281};
  if (freedom <= exact.size()) return exact.at(freedom - 1);
  // The Cornish-Fisher series around the normal quantile, within 0.0002 from 11 degrees on.
  const auto n = static_cast<double>(freedom);
  return 1.959964 + (2.372271 + (2.822499 + 2.555850 / n) / n) / n;
}

}  // namespace

Summary summarize(std::span<const double> values) {
  const std::vector<double> ordered = sorted(values);
  const std::size_t count = ordered.size();
  const auto n = static_cast<double>(count);
  Summary summary{.min = ordered.front(),
                  .median = (ordered[(count - 1) / 2] + ordered[count / 2]) / 2,
                  .mean = std::reduce(ordered.begin(), ordered.end()) / n,
                  .max = ordered.back()};
  if (count > 1) {
    double squares = 0;
    for (const double value : ordered) squares += (value - summary.mean) * (value - summary.mean);
    const double deviation = std::sqrt(squares / (n - 1));
    summary.deviation = deviation;
    summary.interval95 = student_t(count - 1) * deviation / std::sqrt(n);
  }
  return summary;
}

std::optional<double> confirmed_best(std::span<const double> times) {
  const std::vector<double> ordered = sorted(times);
  const auto found = std::ranges::adjacent_find(
      ordered, [](double best, double next) { return next <= best * (1 + agreement); });
  return found == ordered.end() ? std::nullopt : std::optional(*found);
}

double headline(std::span<const double> times) {
  const std::optional<double> confirmed = confirmed_best(times);
  // Two slow samples may agree by chance, and are then no sign of what the device can do.
  if (confirmed && *confirmed <= summarize(times).median) return *confirmed;
  return sorted(times)[times.size() > 1 ? 1 : 0];
}

double spread(std::span<const double> times) {
  const std::vector<double> ordered = sorted(times);
  return ordered[ordered.size() / 2] / ordered.front() - 1;
}

double upper_quartile(std::span<const double> values) {
  return values.empty() ? 0 : sorted(values)[values.size() * 3 / 4];
}

}  // namespace gpuassay::measure
