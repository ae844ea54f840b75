#pragma once

#include <cstdint>

#include "gpu/device.hpp"

namespace gpuassay::primitives {

/// The words that one workgroup scans.
inline constexpr std::uint64_t scan_tile = 2048;

/// Appends an exclusive sum of the words of `input`, which is not empty. `output` has the input's
/// size, and `total` is one word.
void record_exclusive_scan(const gpu::Device& device, gpu::Commands& commands,
                           const gpu::Bytes& input, const gpu::Bytes& output,
                           const gpu::Bytes& total);

}  // namespace gpuassay::primitives
