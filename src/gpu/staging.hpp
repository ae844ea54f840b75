// Staging memory: the host can map it and the device can copy to or from it, but not bind it.
#pragma once

#include <functional>
#include <span>

#include "gpu/device.hpp"

namespace gpuassay::gpu {

enum class Direction { upload, download };

Bytes make_staging(const Device& device, std::uint64_t size, Direction direction);

/// Waits until the device is done with the staging memory `bytes`, and maps it for `use`.
void with_mapped(const Bytes& bytes, const std::function<void(std::span<std::byte>)>& use);

/// Like with_mapped, for memory that the latest submit writes. The device is then known to be idle,
/// which saves the Stopwatch a wait.
void read_staging(const Bytes& bytes, const std::function<void(std::span<std::byte>)>& use);

}  // namespace gpuassay::gpu
