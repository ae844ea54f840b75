#include "analysis/ranking.hpp"

#include <algorithm>

#include "analysis/noise.hpp"
#include "measure/statistics.hpp"

namespace gpuassay::analysis {
namespace {

using measure::Row;

/// Repeated runs on a quiet device agree only within this ratio.
constexpr double min_gap = 1.01;

double per_run(const Row& row, double ns) {
  return ns * 1e-9 / std::max(1.0, measure::number(row.tuned, "runs"));
}

}  // namespace

double seconds_per_run(const Row& row) {
  return per_run(row, measure::headline(row.series.kept.ns));
}

std::pair<bool, double> standing_of(const Row& row) {
  return {row.status != measure::Status::ok, seconds_per_run(row)};
}

std::vector<Ranking> rank(const measure::Result& result) {
  const std::vector<Row>& rows = result.rows;
  std::vector<Ranking> rankings;
  for (std::size_t i = 0; i < rows.size() && !rows[i].auxiliary; ++i) {
    measure::Fields problem;
    for (const measure::Axis& axis : result.axes) {
      const auto value = rows[i].params.find(axis.name);
      if (axis.sizes_the_problem && value != rows[i].params.end()) problem.insert(*value);
    }
    auto ranking = std::ranges::find_if(rankings, [&](const Ranking& other) {
      return other.id == rows[i].id && other.problem == problem;
    });
    if (ranking == rankings.end()) ranking = rankings.insert(ranking, {rows[i].id, problem});
    (rows[i].figures() ? ranking->timed : ranking->untimed).push_back(i);
  }
  const Noise noise(rows);
  for (Ranking& ranking : rankings) {
    if (ranking.timed.empty()) continue;
    std::ranges::stable_sort(ranking.timed, {},
                             [&](std::size_t i) { return standing_of(rows[i]); });
    const Row& winner = rows[ranking.timed.front()];
    const double reach = min_gap * per_run(winner, noise.sample_ns(winner).high);
    for (std::size_t place = 0; place < ranking.timed.size(); ++place) {
      const Row& row = rows[ranking.timed[place]];
      if (row.status != winner.status) break;
      if (per_run(row, noise.sample_ns(row).low) <= reach) ranking.tied = place + 1;
    }
  }
  return rankings;
}

std::vector<measure::Winner> winners(const measure::Result& result) {
  std::vector<measure::Winner> all;
  for (const Ranking& ranking : rank(result)) {
    if (ranking.timed.empty()) continue;
    const Row& row = result.rows[ranking.timed.front()];
    all.push_back({ranking.id, ranking.problem, row.params, row.status == measure::Status::ok,
                   seconds_per_run(row)});
    for (std::size_t place = 1; place < ranking.tied; ++place)
      all.back().tied.push_back(result.rows[ranking.timed[place]].params);
  }
  return all;
}

}  // namespace gpuassay::analysis
