// Whether two measurements of one benchmark differ by more than their noise.
#pragma once

#include <span>

#include "measure/result.hpp"

namespace gpuassay::analysis {

/// A row's best and sustained times, in seconds per unit of work. Each time has a noise, which is
/// its uncertainty as a share of the time.
struct Pace {
  double best = 0;
  double sustained = 0;
  double best_noise = 0;
  double sustained_noise = 0;
  /// True if the time depends on what else the host is doing, which one run's samples do not show.
  bool host_bound = false;
};

/// Returns nothing for a row with no figures.
std::optional<Pace> pace_of(const measure::Row& row);

/// The 75th percentile of the rows' sustained noise. Every row is taken to be at least this noisy,
/// since a few samples of one row can agree by chance on a busy machine.
double typical_scatter(std::span<const measure::Row> rows);

/// The row's pace, with both noises raised to at least `scatter`.
std::optional<Pace> pace_of(const measure::Row& row, double scatter);

/// The median of each field, taken separately. `paces` must not be empty.
Pace median_pace(std::span<const Pace> paces);

enum class Change { same, faster, slower, too_noisy };

Change change_between(const Pace& before, const Pace& after, double threshold);

}  // namespace gpuassay::analysis
