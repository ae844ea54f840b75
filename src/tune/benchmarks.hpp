// Users' own kernels as benchmarks, from a spec or from C++.
#pragma once

#include "bench/sweep.hpp"
#include "gpuassay/benchmark.hpp"
#include "tune/spec.hpp"

namespace gpuassay::tune {

/// In both overloads, `chosen` replaces the values of the axes that it names. Throws
/// invalid_argument or io.
bench::Sweep sweep_of(Spec spec, const std::vector<measure::Axis>& chosen);
bench::Sweep sweep_of(const std::vector<gpuassay::Benchmark>& benchmarks,
                      const std::vector<measure::Axis>& chosen);

}  // namespace gpuassay::tune
