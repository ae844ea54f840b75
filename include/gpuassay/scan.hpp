#pragma once

#include <cstdint>

#include "gpuassay/buffer.hpp"
#include "gpuassay/context.hpp"

namespace gpuassay {

/// A new buffer whose element i is the sum of the input's elements before i, wrapping at 2^32.
/// Any length works up to the device's binding limit, past which it throws too_large.
Buffer<std::uint32_t> exclusive_scan(const Context& context, const Buffer<std::uint32_t>& input);

}  // namespace gpuassay
