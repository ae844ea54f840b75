#pragma once

#include <vector>

#include "bench/definition.hpp"

namespace gpuassay::bench {

/// Every benchmark, in the order of the report. Needs no device.
std::vector<Definition> catalogue();

}  // namespace gpuassay::bench
