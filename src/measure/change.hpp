// Whether two measurements of one benchmark differ by more than their noise.
#pragma once

#include "measure/result.hpp"

namespace gpuassay::measure {

/// Seconds per unit of work, each with the share by which it is in doubt.
struct Pace {
  double best = 0;
  double sustained = 0;
  double best_noise = 0;
  double sustained_noise = 0;
  /// It depends on what else the host is doing, which one run's samples do not show.
  bool host_bound = false;
};

std::optional<Pace> pace_of(const Row& row);

/// Field by field. `paces` is not empty.
Pace median_pace(std::span<const Pace> paces);

enum class Change { same, faster, slower, too_noisy };

Change change_between(const Pace& before, const Pace& after, double threshold);

}  // namespace gpuassay::measure
