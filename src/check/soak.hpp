// A soak keeps a device under load for a set time and verifies every answer, to find faults that
// show only under load.
#pragma once

#include "check/checks.hpp"
#include "measure/sampler.hpp"

namespace gpuassay::checks {

/// An amount of device memory, given either as a fraction of the free memory or in bytes. If both
/// are zero, the default amount is used.
struct MemoryAmount {
  double share = 0;
  std::uint64_t bytes = 0;
};

/// Converts `amount` to bytes. `free_bytes` is the device's free memory, if known. Throws
/// invalid_argument if `amount` is a fraction and the free memory is unknown.
std::uint64_t bytes_of(MemoryAmount amount, AdapterType type,
                       std::optional<std::uint64_t> free_bytes);

/// Keeps the device busy with verified work for `duration`. About once a second, and at the end,
/// `report` gets the soak's checks as they stand, and the time that is left.
void soak(const gpu::Device& device, measure::Seconds duration, std::uint64_t bytes,
          const std::function<void(const std::vector<Check>&, measure::Seconds left)>& report);

}  // namespace gpuassay::checks
