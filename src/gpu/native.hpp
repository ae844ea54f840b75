// The state behind this layer's classes. Only files in this folder include it.
#pragma once

#include <webgpu.h>
#include <wgpu.h>

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "gpu/device.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::gpu {

/// Handles are only ever released, never destroyed: wgpu-native aborts on a submit that uses a
/// destroyed object, but keeps a released one alive until the work is done.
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

struct Adapter {
  std::shared_ptr<WGPUInstanceImpl> instance;
  Owned<WGPUAdapter> handle;
  AdapterInfo info;
};

Limits from_native(const WGPULimits& limits);
AdapterInfo describe(WGPUAdapter adapter, std::size_t index);
Adapter find_adapter(const AdapterChoice& choice);
WGPUFeatureName native_name(Feature feature);

struct Pipeline {
  std::string name;
  std::uint64_t source_hash = 0;
  Owned<WGPUComputePipeline> handle;
  std::vector<Owned<WGPUBindGroupLayout>> layouts;
  /// Of user code.
  std::vector<Slot> slots;
};

/// From the cache, or compiled now.
const Pipeline& pipeline_for(DeviceState& device, const Shader& shader);

struct DeviceState {
  /// Runs `calls`, and throws if wgpu reported an error during them. A validation error gets the
  /// code `invalid`. Every call that can fail goes through here, since wgpu-native aborts when it
  /// is later handed the invalid object.
  void guarded(ErrorCode invalid, std::string_view doing, const std::function<void()>& calls);

  /// Polls until a callback has set `done`. The poll's own return value cannot be trusted.
  void wait_until(const std::atomic<bool>& done);

  void throw_if_lost();

  // Callbacks write these until the handle is released, so they are declared before it.
  std::mutex failure_mutex;
  std::optional<std::string> failure;

  Adapter adapter;
  Owned<WGPUDevice> handle;
  Owned<WGPUQueue> queue;
  ShaderRewriter rewrite_shader;

  // Error scopes belong to the device, so one thread at a time may hold them.
  std::recursive_mutex scope_mutex;

  std::mutex pipeline_mutex;
  std::map<std::string, std::unique_ptr<Pipeline>> pipelines;

  // wgpu frees a block of host memory with the last buffer in it, and a new block takes
  // milliseconds. This small buffer keeps the one that short read-backs come from.
  std::once_flag anchored;
  Owned<WGPUBuffer> anchor;

  std::atomic<std::uint64_t> live_bytes = 0;
  std::atomic<std::uint64_t> peak_bytes = 0;
};

/// Keeps a device alive, and counts `size` bytes toward its memory use.
struct Claim {
  Claim(std::shared_ptr<DeviceState> owner, std::uint64_t bytes);
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim();

  std::shared_ptr<DeviceState> device;
  std::uint64_t size;
};

struct Allocation : Claim {
  using Claim::Claim;

  Owned<WGPUBuffer> handle;
};

/// Binds the texture, and its sampler if it has one, after `entries`, which start at binding 1.
void append_entries(const TextureState& texture, const DeviceState& device,
                    std::vector<WGPUBindGroupEntry>& entries);

/// `initial` fills the start of the buffer. The size is rounded up to whole words.
Bytes create_buffer(const std::shared_ptr<DeviceState>& device, std::uint64_t size,
                    WGPUBufferUsage usage, std::span<const std::byte> initial = {});

/// The buffer behind `bytes`. Throws invalid_argument if there is none, or it is another device's.
WGPUBuffer handle_of(const Bytes& bytes, const DeviceState& device);

struct BindGroup {
  std::shared_ptr<DeviceState> device;
  const Pipeline* pipeline = nullptr;
  std::vector<Bytes> buffers;
  Texture texture;
  std::vector<Owned<WGPUBindGroup>> handles;
};

/// With `timestamps`, the commands must all be dispatches; their pass writes queries 0 and 1.
struct Encoding {
  WGPUQuerySet timestamps = nullptr;
  std::function<void(WGPUCommandEncoder)> after;
};
Owned<WGPUCommandBuffer> encode(DeviceState& device, const Commands& commands,
                                const Encoding& encoding = {});
/// Call inside DeviceState::guarded.
void encode_all(const DeviceState& device, WGPUCommandEncoder encoder, const Commands& commands,
                WGPUQuerySet query_set);
void submit(DeviceState& device, const Owned<WGPUCommandBuffer>& commands);

}  // namespace gpuassay::gpu
