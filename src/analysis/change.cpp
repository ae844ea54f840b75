#include "analysis/change.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/noise.hpp"
#include "measure/statistics.hpp"

namespace gpuassay::analysis {
namespace {

/// Round trips and transfers have differed by a third between runs on one idle card.
constexpr double host_noise = 0.5;

Change judged(double before, double after, double threshold, double noise) {
  const double change = std::max(after / before, before / after) - 1;
  if (change <= threshold) return Change::same;
  if (change <= noise) return Change::too_noisy;
  return after > before ? Change::slower : Change::faster;
}

}  // namespace

std::optional<Pace> pace_of(const measure::Row& row) {
  if (!row.figures()) return std::nullopt;
  std::vector<double> times = row.series.kept.ns;
  const double best = measure::headline(times);
  const double spread = measure::upper_quartile(times) / std::ranges::min(times) - 1;
  times = row.series.all_ns();
  const double median = measure::summarize(times).median;
  for (double& time : times) time = std::abs(time / median - 1);
  const double per_unit = 1e-9 / row.work_per_sample;
  return Pace{.best = best * per_unit,
              .sustained = std::max(best, median) * per_unit,
              .best_noise = spread,
              .sustained_noise = 2 * measure::summarize(times).median,
              .host_bound = is_host_bound(row)};
}

double typical_scatter(std::span<const measure::Row> rows) {
  std::vector<double> scatters;
  for (const measure::Row& row : rows) {
    if (const auto pace = pace_of(row); pace && !pace->host_bound)
      scatters.push_back(pace->sustained_noise);
  }
  return measure::upper_quartile(scatters);
}

std::optional<Pace> pace_of(const measure::Row& row, double scatter) {
  std::optional<Pace> pace = pace_of(row);
  if (!pace) return std::nullopt;
  pace->best_noise = std::max(pace->best_noise, scatter);
  pace->sustained_noise = std::max(pace->sustained_noise, scatter);
  return pace;
}

Pace median_pace(std::span<const Pace> paces) {
  Pace middle = paces.front();
  std::vector<double> values(paces.size());
  for (const auto field :
       {&Pace::best, &Pace::sustained, &Pace::best_noise, &Pace::sustained_noise}) {
    std::ranges::transform(paces, values.begin(), field);
    middle.*field = measure::summarize(values).median;
  }
  return middle;
}

Change change_between(const Pace& before, const Pace& after, double threshold) {
  const double min_noise = before.host_bound || after.host_bound ? host_noise : 0;
  const double noise = before.best_noise + after.best_noise;
  const Change best = judged(before.best, after.best, threshold, std::max(min_noise, noise));
  const Change sustained =
      judged(before.sustained, after.sustained, threshold,
             std::max(min_noise, before.sustained_noise + after.sustained_noise));
  // Where the best times differ within their noise, the medians of so few samples settle nothing.
  if (best == Change::too_noisy) return best;
  if (best == Change::slower || sustained == Change::slower) return Change::slower;
  if (best == Change::faster) return best;
  // Equal figures do not rule out a change that so much noise could hide.
  return sustained == Change::same && noise > 2 * threshold ? Change::too_noisy : sustained;
}

}  // namespace gpuassay::analysis
