#include "measure/ranking.hpp"

#include <algorithm>

#include "measure/statistics.hpp"

namespace gpuassay::measure {
namespace {

double per_run(const Row& row, double ns) {
  return ns * 1e-9 / std::max(1.0, number(row.tuned, "runs"));
}

}  // namespace

double seconds_per_run(const Row& row) { return per_run(row, headline(row.series.kept.ns)); }

std::vector<Ranking> rank(const Result& result) {
  const std::vector<Row>& rows = result.rows;
  std::vector<Ranking> rankings;
  for (std::size_t i = 0; i < rows.size() && !rows[i].auxiliary; ++i) {
    Fields problem;
    for (const Axis& axis : result.axes) {
      const auto value = rows[i].params.find(axis.name);
      if (axis.sizes_the_problem && value != rows[i].params.end()) problem.insert(*value);
    }
    auto ranking = std::ranges::find_if(rankings, [&](const Ranking& other) {
      return other.id == rows[i].id && other.problem == problem;
    });
    if (ranking == rankings.end()) ranking = rankings.insert(ranking, {rows[i].id, problem});
    (rows[i].figures() ? ranking->timed : ranking->untimed).push_back(i);
  }
  for (Ranking& ranking : rankings) {
    if (ranking.timed.empty()) continue;
    const auto time = [&](std::size_t i) { return seconds_per_run(rows[i]); };
    std::ranges::stable_sort(ranking.timed, {}, time);
    const Row& winner = rows[ranking.timed.front()];
    const double reach = 1.01 * per_run(winner, std::max(headline(winner.series.kept.ns),
                                                         summarize(winner.series.kept.ns).median));
    ranking.tied = std::ranges::upper_bound(ranking.timed, reach, {}, time) - ranking.timed.begin();
  }
  return rankings;
}

}  // namespace gpuassay::measure
