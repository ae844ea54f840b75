#pragma once

#include <span>
#include <vector>

#include "measure/result.hpp"

namespace gpuassay::analysis {

/// Reads the caches off the steps of the `cache-latency` curve, and gives each its
/// `cache-bandwidth`. Empty if the curve was not measured or has no step. Nothing if the curve is
/// so noisy that the fastest or the slower samples would give other levels.
std::optional<std::vector<measure::MemoryLevel>> certain_memory_levels(
    std::span<const measure::Row> rows);

/// The same, but also empty for a noisy curve.
std::vector<measure::MemoryLevel> memory_levels(std::span<const measure::Row> rows);

}  // namespace gpuassay::analysis
