#pragma once

#include "bench/definition.hpp"

namespace gpuassay::bench {

/// A benchmark for each point of some axes.
struct Sweep {
  std::vector<measure::Axis> axes{};
  std::vector<Definition> points;
};

/// Over `chosen` and the benchmark's default axes. Throws invalid_argument.
Sweep sweep_of(const Definition& benchmark, const std::vector<measure::Axis>& chosen);

/// Appends `point`. A batch ends when it is full, so that rows are finished as the sweep goes, and
/// before a `new_problem`, so that one problem's memory is held at a time.
void append_point(std::vector<Definition>& points, Definition point, bool new_problem = false);

}  // namespace gpuassay::bench
