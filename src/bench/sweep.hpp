#pragma once

#include "bench/definition.hpp"

namespace gpuassay::bench {

/// A benchmark expanded over some axes, with one Definition for each combination of their values.
struct Sweep {
  std::vector<measure::Axis> axes{};
  std::vector<Definition> points;
};

/// Expands `benchmark` over the `chosen` axes and its own default axes. Throws invalid_argument.
Sweep sweep_of(const Definition& benchmark, const std::vector<measure::Axis>& chosen);

/// Appends `point` and gives it a batch number. A new batch starts when the last is full, so that
/// rows are finished as the sweep goes. A new batch also starts if `new_problem` is set, so that
/// only one problem's memory is held at a time.
void append_point(std::vector<Definition>& points, Definition point, bool new_problem = false);

}  // namespace gpuassay::bench
