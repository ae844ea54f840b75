// Ownership of wgpu-native's handles, and its strings.
#pragma once

#include <webgpu.h>
#include <wgpu.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

namespace gpuassay::gpu::wgpu {

/// Handles are only ever released, never destroyed: wgpu-native aborts on a submit that uses a
/// destroyed object, but keeps a released object alive until the work is done.
struct Release {
  void operator()(WGPUInstance handle) const { wgpuInstanceRelease(handle); }
  void operator()(WGPUAdapter handle) const { wgpuAdapterRelease(handle); }
  void operator()(WGPUDevice handle) const { wgpuDeviceRelease(handle); }
  void operator()(WGPUQueue handle) const { wgpuQueueRelease(handle); }
  void operator()(WGPUBuffer handle) const { wgpuBufferRelease(handle); }
  void operator()(WGPUShaderModule handle) const { wgpuShaderModuleRelease(handle); }
  void operator()(WGPUComputePipeline handle) const { wgpuComputePipelineRelease(handle); }
  void operator()(WGPUBindGroupLayout handle) const { wgpuBindGroupLayoutRelease(handle); }
  void operator()(WGPUPipelineLayout handle) const { wgpuPipelineLayoutRelease(handle); }
  void operator()(WGPUBindGroup handle) const { wgpuBindGroupRelease(handle); }
  void operator()(WGPUCommandEncoder handle) const { wgpuCommandEncoderRelease(handle); }
  void operator()(WGPUComputePassEncoder handle) const { wgpuComputePassEncoderRelease(handle); }
  void operator()(WGPUCommandBuffer handle) const { wgpuCommandBufferRelease(handle); }
  void operator()(WGPUQuerySet handle) const { wgpuQuerySetRelease(handle); }
  void operator()(WGPUTexture handle) const { wgpuTextureRelease(handle); }
  void operator()(WGPUTextureView handle) const { wgpuTextureViewRelease(handle); }
  void operator()(WGPUSampler handle) const { wgpuSamplerRelease(handle); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

inline WGPUStringView view(std::string_view text) { return {text.data(), text.size()}; }

inline std::string text(WGPUStringView view) {
  if (view.data == nullptr) return {};
  return view.length == WGPU_STRLEN ? std::string(view.data) : std::string(view.data, view.length);
}

}  // namespace gpuassay::gpu::wgpu
