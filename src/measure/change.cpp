#include "measure/change.hpp"

#include <algorithm>
#include <cmath>

#include "measure/statistics.hpp"

namespace gpuassay::measure {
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

std::optional<Pace> pace_of(const Row& row) {
  if (!row.figures()) return std::nullopt;
  std::vector<double> times = row.series.kept.ns;
  std::ranges::sort(times);
  const double best = headline(times);
  const double upper_quartile = times[times.size() * 3 / 4];
  const double spread = upper_quartile / times.front() - 1;
  times.insert(times.end(), row.series.set_aside.ns.begin(), row.series.set_aside.ns.end());
  const double median = summarize(times).median;
  for (double& time : times) time = std::abs(time / median - 1);
  const double per_unit = 1e-9 / row.work_per_sample;
  return Pace{.best = best * per_unit,
              .sustained = median * per_unit,
              .best_noise = spread,
              .sustained_noise = 2 * summarize(times).median,
              .host_bound = row.timer == Timer::wall &&
                            (row.group == "transfer" || row.group == "fixed-cost")};
}

Pace median_pace(std::span<const Pace> paces) {
  Pace middle = paces.front();
  std::vector<double> values(paces.size());
  for (const auto field :
       {&Pace::best, &Pace::sustained, &Pace::best_noise, &Pace::sustained_noise}) {
    std::ranges::transform(paces, values.begin(), field);
    middle.*field = summarize(values).median;
  }
  return middle;
}

Change change_between(const Pace& before, const Pace& after, double threshold) {
  const double least = before.host_bound || after.host_bound ? host_noise : 0;
  const double noise = before.best_noise + after.best_noise;
  const Change best = judged(before.best, after.best, threshold, std::max(least, noise));
  const Change sustained = judged(before.sustained, after.sustained, threshold,
                                  std::max(least, before.sustained_noise + after.sustained_noise));
  // Where the best times differ within their noise, the medians of so few samples settle nothing.
  if (best == Change::too_noisy) return best;
  if (best == Change::slower || sustained == Change::slower) return Change::slower;
  if (best == Change::faster) return best;
  return sustained == Change::same && noise > 4 * threshold ? Change::too_noisy : sustained;
}

}  // namespace gpuassay::measure
