#pragma once

#include <span>
#include <vector>

#include "measure/result.hpp"

namespace gpuassay::analysis {

/// Finds the cache levels from the steps of the `cache-latency` curve, and gives each level its
/// `cache-bandwidth`. The list is empty if the curve was not measured or has no step. Returns
/// nullopt if the curve is so noisy that its fastest or slower samples would give other levels.
std::optional<std::vector<measure::MemoryLevel>> certain_memory_levels(
    std::span<const measure::Row> rows);

/// Like `certain_memory_levels`, but returns an empty list for a noisy curve.
std::vector<measure::MemoryLevel> memory_levels(std::span<const measure::Row> rows);

}  // namespace gpuassay::analysis
