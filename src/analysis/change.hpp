// Whether two measurements of one benchmark differ by more than their noise.
#pragma once

#include <span>

#include "measure/result.hpp"

namespace gpuassay::analysis {

/// Seconds per unit of work, each with the share by which it is in doubt.
struct Pace {
  double best = 0;
  double sustained = 0;
  double best_noise = 0;
  double sustained_noise = 0;
  /// It depends on what else the host is doing, which one run's samples do not show.
  bool host_bound = false;
};

/// Nothing for a row with no figures.
std::optional<Pace> pace_of(const measure::Row& row);

/// The scatter that a quarter of the rows reach. Their paces are in doubt by at least that much,
/// since a few samples of one row can agree by chance on a busy machine.
double typical_scatter(std::span<const measure::Row> rows);

/// The same as pace_of, with no less noise than `scatter`.
std::optional<Pace> pace_of(const measure::Row& row, double scatter);

/// Field by field. `paces` is not empty.
Pace median_pace(std::span<const Pace> paces);

enum class Change { same, faster, slower, too_noisy };

Change change_between(const Pace& before, const Pace& after, double threshold);

}  // namespace gpuassay::analysis
