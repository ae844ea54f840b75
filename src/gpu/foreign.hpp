// Handles that the application owns, behind interop.hpp.
#pragma once

#include "gpu/device.hpp"
#include "gpuassay/interop.hpp"

namespace gpuassay::gpu {

Limits limits_of(WGPUAdapter adapter);

Device adopt_device(WGPUAdapter adapter, WGPUDevice device, const ShaderRewriter& rewrite_shader);

/// All of `buffer`. It does not count toward the device's memory use.
Bytes adopt_buffer(const Device& device, WGPUBuffer buffer);

void encode_into(const Device& device, WGPUCommandEncoder encoder, const Commands& commands);

}  // namespace gpuassay::gpu
