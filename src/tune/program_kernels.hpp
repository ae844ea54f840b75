// The kernels that a user's program describes in C++, as benchmarks.
#pragma once

#include "bench/sweep.hpp"
#include "gpuassay/benchmark.hpp"

namespace gpuassay::tune {

/// `chosen` replaces the values of the axes that it names. Throws invalid_argument.
bench::Sweep sweep_of(const std::vector<gpuassay::Benchmark>& benchmarks,
                      const std::vector<measure::Axis>& chosen);

}  // namespace gpuassay::tune
