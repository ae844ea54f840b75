// Where wgpu-native's compiler differs from the WGSL specification, and how it reports mistakes.
#pragma once

#include "gpu/user_code.hpp"

namespace gpuassay::gpu::wgpu {

/// Makes standard WGSL fit wgpu-native. Every line and column stays where it was.
std::string adapted_wgsl(std::string wgsl);

/// Finds the position and the cause in the message with which wgpu rejected `wgsl`.
CompileError diagnose(const std::string& message, std::string_view wgsl);

}  // namespace gpuassay::gpu::wgpu
