#pragma once

#include <vector>

#include "bench/benchmark.hpp"

namespace gpuassay::bench {

/// Every benchmark, in the order of the report. Needs no device.
std::vector<Benchmark> catalogue();

}  // namespace gpuassay::bench
