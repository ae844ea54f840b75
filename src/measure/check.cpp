#include "measure/check.hpp"

#include <algorithm>

#include "measure/statistics.hpp"

namespace gpuassay::measure {

Trend trend_of(const Check& check) {
  Trend trend;
  if (!check.id.starts_with("soak-") || check.measurements.empty()) return trend;
  std::vector<double> rates(check.measurements.size());
  std::ranges::transform(check.measurements, rates.begin(),
                         [](const Fields& stretch) { return number(stretch, "value"); });
  const std::size_t parts = std::min<std::size_t>(5, rates.size());
  for (std::size_t part = 0; part < parts; ++part) {
    trend.rates.push_back(summarize({rates.data() + rates.size() * part / parts,
                                     rates.data() + rates.size() * (part + 1) / parts})
                              .median);
  }
  const double fall = 1 - trend.rates.back() / std::ranges::max(trend.rates);
  if (fall > 0.1) trend.fall = fall;
  return trend;
}

}  // namespace gpuassay::measure
