#pragma once

#include "check/checks.hpp"
#include "measure/sampler.hpp"

namespace gpuassay::checks {

/// An amount of device memory: a share of what is free, or else bytes. With neither, the default.
struct MemoryAmount {
  double share = 0;
  std::uint64_t bytes = 0;
};

/// `free_bytes` is the device's free memory, if that is known. If not, a share throws
/// invalid_argument.
std::uint64_t bytes_of(MemoryAmount amount, AdapterType type,
                       std::optional<std::uint64_t> free_bytes);

/// Keeps the device at verified work for `duration`. About once a second, and at the end, `report`
/// gets each of its checks as it stands, with the time that is left.
void soak(const gpu::Device& device, measure::Seconds duration, std::uint64_t bytes,
          const std::function<void(const std::vector<Check>&, measure::Seconds left)>& report);

}  // namespace gpuassay::checks
