#pragma once

#include <span>
#include <vector>

#include "measure/result.hpp"

namespace gpuassay::report {

/// Reads the caches off the steps of the `cache-latency` curve, and gives each its
/// `cache-bandwidth`. Empty if the curve was not measured or has no step.
std::vector<measure::MemoryLevel> memory_levels(std::span<const measure::Row> rows);

}  // namespace gpuassay::report
