#include "analysis/noise.hpp"

#include <algorithm>

#include "measure/statistics.hpp"

namespace gpuassay::analysis {

bool is_host_bound(const measure::Row& row) {
  return row.timer == measure::Timer::wall &&
         (row.group == "transfer" || row.group == "fixed-cost");
}

double slow_sample_ns(const measure::Row& row) {
  std::vector<double> times = row.series.all_ns();
  std::ranges::sort(times, std::greater());
  return times[times.size() / 10];
}

Noise::Noise(std::span<const measure::Row> rows) {
  std::vector<double> spreads;
  for (const measure::Row& row : rows) {
    if (row.figures() && !is_host_bound(row))
      spreads.push_back(measure::spread(row.series.all_ns()));
  }
  typical_ = measure::upper_quartile(spreads);
}

Range Noise::sample_ns(const measure::Row& row) const {
  const std::vector<double> times = row.series.all_ns();
  const double best = measure::headline(row.series.kept.ns);
  const double fastest = std::ranges::min(times);
  return {std::min(fastest, best / (1 + typical_)), best,
          std::max(fastest * (1 + measure::spread(times)), best * (1 + typical_))};
}

Range Noise::figure(const measure::Row& row) const {
  const Range ns = sample_ns(row);
  const auto [low, high] = std::minmax({row.figure_at(ns.low), row.figure_at(ns.high)});
  return {low, row.figure_at(ns.value), high};
}

}  // namespace gpuassay::analysis
