#pragma once

#include "check/checks.hpp"
#include "measure/sampler.hpp"

namespace gpuassay::check {

/// An amount of device memory: a share of what is free, or else bytes. With neither, the default.
struct MemoryAmount {
  double share = 0;
  std::uint64_t bytes = 0;
};

/// Throws invalid_argument for a share of a device that does not tell its size.
std::uint64_t bytes_of(const AdapterInfo& adapter, MemoryAmount amount);

/// Keeps the device at verified work for `duration`. About once a second, and at the end, `report`
/// gets each of its checks as it stands, with the time that is left.
void soak(const gpu::Device& device, measure::Seconds duration, std::uint64_t bytes,
          const std::function<void(const std::vector<Check>&, measure::Seconds left)>& report);

}  // namespace gpuassay::check
