// Memory that the host can map and the device can copy to or from, but not bind.
#pragma once

#include <functional>
#include <span>

#include "gpu/device.hpp"

namespace gpuassay::gpu {

enum class Direction { upload, download };

Bytes make_staging(const Device& device, std::uint64_t size, Direction direction);

/// Waits until the device is done with `bytes`, which is staging memory, and maps it for `use`.
void with_mapped(const Bytes& bytes, const std::function<void(std::span<std::byte>)>& use);

}  // namespace gpuassay::gpu
