// The families of benchmarks. Each is defined in one file.
#pragma once

#include <vector>

#include "bench/benchmark.hpp"

namespace gpuassay::bench {

std::vector<Benchmark> arithmetic_probes();
std::vector<Benchmark> linear_memory_probes();

/// Keeps the device busy so that its clocks rise. No figure comes from it.
Kernel warm_up_load();

}  // namespace gpuassay::bench
