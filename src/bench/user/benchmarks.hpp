// Users' own kernels as benchmarks, from a spec or from C++.
#pragma once

#include "bench/sweep.hpp"
#include "bench/user/spec.hpp"
#include "gpuassay/benchmark.hpp"

namespace gpuassay::bench::user {

/// Each takes the values of `chosen` for the axes that it names. Throws invalid_argument or io.
Sweep sweep_of(Spec spec, const std::vector<measure::Axis>& chosen);
Sweep sweep_of(const std::vector<gpuassay::Benchmark>& benchmarks,
               const std::vector<measure::Axis>& chosen);

}  // namespace gpuassay::bench::user
