#pragma once

#include "bench/definition.hpp"

namespace gpuassay::bench {

/// The points that a search wants measured next.
struct SearchStage {
  std::vector<Definition> points;
  /// Set for a first look at the points, and not for the finalists. See RunEvents.
  std::function<bool(std::size_t point, measure::Seconds)> is_worth_measuring{};
};

struct SearchState {
  /// The rows so far, which go on changing while a stage is measured.
  const std::vector<measure::Row>& rows;
  const measure::Settings& settings;
  /// The time since the job began.
  measure::Seconds spent;
  /// Set once so many points have hung that no new ones should be tried.
  bool must_finish = false;
};

/// Returns a stage with no points when the search is over.
using Search = std::function<SearchStage(const SearchState&)>;

/// A benchmark expanded over some axes, with one Definition for each combination of their values.
struct Sweep {
  std::vector<measure::Axis> axes{};
  std::vector<Definition> points;
  /// If set, it chooses the points to measure, and `points` holds only a few that show their kind.
  Search search{};
};

/// Expands `benchmark` over the `chosen` axes and its own default axes. Throws invalid_argument.
Sweep sweep_of(const Definition& benchmark, const std::vector<measure::Axis>& chosen);

/// Appends `point` and gives it a batch number. A new batch starts when the last is full, so that
/// rows are finished as the sweep goes. A new batch also starts if `new_problem` is set, so that
/// only one problem's memory is held at a time.
void append_point(std::vector<Definition>& points, Definition point, bool new_problem = false);

}  // namespace gpuassay::bench
