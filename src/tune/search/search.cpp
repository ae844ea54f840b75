#include "tune/search/search.hpp"

#include <algorithm>

#include "analysis/ranking.hpp"
#include "base/parallel.hpp"
#include "bench/axes.hpp"
#include "tune/plan/configure.hpp"
#include "tune/search/explorer.hpp"

namespace gpuassay::tune {
namespace {

using measure::Row;
using measure::Seconds;

/// A configuration whose first runs take this many times as long as the best is dropped.
constexpr double drop_ratio = 1.5;
/// A single run that is shorter than this is too easily disturbed to judge by, and costs little.
constexpr Seconds min_dropped_time{0.001};
/// The finalists are the fastest few that are within this ratio of the best.
constexpr double finalist_ratio = 1.1;
constexpr std::size_t max_finalists = 6;

std::vector<measure::Fields> problems_of(const Spec& spec) {
  std::vector<measure::Axis> sizes = spec.axes;
  std::erase_if(sizes, [](const measure::Axis& axis) { return !axis.sizes_the_problem; });
  return bench::points_of(sizes);
}

Space space_of(const Spec& spec, const measure::Fields& problem) {
  return {spec.axes, problem,
          [&spec](const measure::Fields& point) { return meets_constraints(spec, point); }};
}

/// The point that a full sweep would start this problem with, if that is soon found.
std::optional<measure::Fields> first_point_of(const Spec& spec, measure::Fields point) {
  for (std::size_t index = 0; index < bench::max_points; ++index) {
    std::size_t rest = index;
    for (auto axis = spec.axes.rbegin(); axis != spec.axes.rend() && !axis->sizes_the_problem;
         ++axis) {
      point[axis->name] = axis->values[rest % axis->values.size()];
      rest /= axis->values.size();
    }
    if (rest > 0) break;
    if (meets_constraints(spec, point)) return point;
  }
  return std::nullopt;
}

bool is_brief(const Row& row) {
  return std::ranges::count(row.notes, measure::measured_briefly) > 0;
}

class Searcher {
 public:
  using Define = std::function<std::vector<bench::Definition>(std::span<const measure::Fields>)>;

  Searcher(std::shared_ptr<const Spec> spec, Budget budget, Define define)
      : spec_(std::move(spec)),
        budget_(budget),
        define_(std::move(define)),
        problems_(problems_of(*spec_)) {}

  bench::SearchStage next(const bench::SearchState& state) {
    for (; problem_ < problems_.size(); ++problem_, explorer_.reset()) {
      if (!explorer_) {
        explorer_.emplace(space_of(*spec_, problems_[problem_]), state.settings.sampler.seed);
        rough_speeds_.clear();
        is_exploring_ = true;
        stage_began_.reset();
      }
      if (is_exploring_) {
        if (bench::SearchStage stage = explore(state, *explorer_); !stage.points.empty())
          return stage;
      }
      is_exploring_ = false;
      if (const std::vector<measure::Fields> points = finalists(state.rows); !points.empty())
        return {define_(points)};
    }
    return {};
  }

 private:
  /// This problem's rows that have a time, from the best.
  std::vector<const Row*> ranked(const std::vector<Row>& rows) const {
    std::vector<const Row*> timed;
    for (const Row& row : rows) {
      if (!row.auxiliary && row.figures() && std::ranges::includes(row.params, problems_[problem_]))
        timed.push_back(&row);
    }
    std::ranges::stable_sort(timed, {}, [](const Row* row) { return analysis::standing_of(*row); });
    return timed;
  }

  /// There are finalists for as long as a row that was measured briefly leads.
  std::vector<measure::Fields> finalists(const std::vector<Row>& rows) const {
    const std::vector<const Row*> timed = ranked(rows);
    std::vector<measure::Fields> points;
    for (const Row* row : timed) {
      if (!is_brief(*timed.front()) || points.size() == max_finalists ||
          analysis::seconds_per_run(*row) >
              finalist_ratio * analysis::seconds_per_run(*timed.front()))
        break;
      if (is_brief(*row)) points.push_back(row->params);
    }
    return points;
  }

  /// Whether another stage like the last one, and then the finalists, fit this problem's share of
  /// the time.
  bool has_time(const bench::SearchState& state) {
    const Seconds last_stage = state.spent - stage_began_.value_or(state.spent);
    stage_began_ = state.spent;
    if (!budget_.time) return true;
    const std::vector<const Row*> timed = ranked(state.rows);
    const Seconds sample =
        std::max(state.settings.sample_time,
                 Seconds(timed.empty() ? 0 : analysis::seconds_per_run(*timed.front()))) +
        state.settings.sampler.idle_gap;
    const Seconds finals = sample * max_finalists * (state.settings.sampler.max_rounds + 4);
    const double share = static_cast<double>(problem_ + 1) / static_cast<double>(problems_.size());
    return state.spent + last_stage + finals < *budget_.time * share;
  }

  bench::SearchStage explore(const bench::SearchState& state, Explorer& explorer) {
    Speeds tried;
    for (const Row& row : state.rows) {
      const auto place = row.auxiliary ? std::nullopt : explorer.space().place_of(row.params);
      if (!place) continue;
      tried[*place] = row.reason == measure::dropped_by_search ? rough_speeds_[*place] : 0;
      if (row.figures()) tried[*place] = 1 / analysis::seconds_per_run(row);
    }
    // However short the time is, each problem gets one stage.
    if ((!has_time(state) && !tried.empty()) || state.must_finish) return {};
    // A stage's shaders are compiled side by side.
    std::uint64_t count = std::clamp<std::size_t>(base::thread_count(), 8, 16);
    if (budget_.count)
      count =
          std::min(count, *budget_.count - std::min<std::uint64_t>(*budget_.count, tried.size()));
    if (count == 0) return {};

    const std::vector<Coordinates> places = explorer.next(tried, base::host_size(count));
    std::vector<measure::Fields> points;
    for (const Coordinates& place : places) points.push_back(explorer.space().point_at(place));
    bench::SearchStage stage{define_(points)};
    // Each is finished before the next begins, so that it counts when the next is judged.
    for (std::size_t i = 0; i < stage.points.size(); ++i) stage.points[i].batch = i;
    stage.is_worth_measuring = [this, places, &rows = state.rows](std::size_t i, Seconds time) {
      const std::vector<const Row*> timed = ranked(rows);
      // No row that is verified may be lost to a faster one that is in doubt.
      const bool in_doubt =
          !timed.empty() && std::ranges::any_of(timed.front()->notes, [](const std::string& note) {
            return note.starts_with(measure::doubt_prefix);
          });
      if (timed.empty() || in_doubt || time < min_dropped_time ||
          time.count() <= drop_ratio * analysis::seconds_per_run(*timed.front()))
        return true;
      rough_speeds_[places[i]] = 1 / time.count();
      return false;
    };
    return stage;
  }

  std::shared_ptr<const Spec> spec_;
  Budget budget_;
  Define define_;
  std::vector<measure::Fields> problems_;

  std::size_t problem_ = 0;
  std::optional<Explorer> explorer_;
  bool is_exploring_ = true;
  std::optional<Seconds> stage_began_;
  /// Those of the dropped configurations, whose rows have no value because they were not checked.
  Speeds rough_speeds_;
};

}  // namespace

std::vector<measure::Fields> points_to_vet(const Spec& spec) {
  constexpr std::size_t spread = 15;
  std::vector<measure::Fields> points;
  for (const measure::Fields& problem : problems_of(spec)) {
    Space space = space_of(spec, problem);
    const std::size_t count = points.empty() ? spread : 1;
    if (const auto first = first_point_of(spec, problem)) points.push_back(*first);
    for (const Coordinates& place : space.draw(count)) points.push_back(space.point_at(place));
  }
  return points;
}

bench::Search search_of(std::shared_ptr<const Spec> spec, Budget budget, Searcher::Define define) {
  const auto searcher = std::make_shared<Searcher>(std::move(spec), budget, std::move(define));
  return [searcher](const bench::SearchState& state) { return searcher->next(state); };
}

}  // namespace gpuassay::tune
