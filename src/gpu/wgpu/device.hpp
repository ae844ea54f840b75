// The back end for wgpu-native 27.
//
// wgpu-native aborts the process when it is handed an object whose creation failed. But it reports
// each mistake during the call that makes the mistake, so this back end throws every error at once
// and never waits for an error.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "gpu/wgpu/adapters.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::gpu::wgpu {

struct Buffer : backend::Buffer {
  explicit Buffer(WGPUBuffer owned) : handle(owned) { identity = owned; }

  Owned<WGPUBuffer> handle;
};

inline WGPUBuffer handle_of(const backend::Buffer* buffer) {
  return static_cast<const Buffer*>(buffer)->handle.get();
}

struct Texture : backend::Texture {
  Owned<WGPUTexture> handle;
  Owned<WGPUTextureView> view;
};

struct Sampler : backend::Sampler {
  Owned<WGPUSampler> handle;
};

WGPUTextureFormat native_format(const TexelFormat& format);
WGPUTextureViewDimension native_dimension(Dimension dimension);

struct Pipeline : backend::Pipeline {
  std::string name;
  Owned<WGPUComputePipeline> handle;
  /// The layout of each bind group.
  std::vector<Owned<WGPUBindGroupLayout>> layouts;
};

struct Bindings : backend::Bindings {
  WGPUComputePipeline pipeline = nullptr;
  std::vector<Owned<WGPUBindGroup>> groups;
};

struct Recording : backend::Recording {
  Owned<WGPUCommandBuffer> handle;
};

class Device final : public backend::Device {
 public:
  /// Opens a device of our own.
  Device(Adapter adapter, bool default_limits);
  /// Takes a reference to an application's device.
  Device(AdapterInfo adapter, WGPUDevice device);

  const backend::DeviceInfo& info() const override { return info_; }

  std::unique_ptr<backend::Buffer> create_buffer(std::uint64_t size, backend::Usage usage,
                                                 std::span<const std::byte> initial) override;
  void write(const backend::Range& to, std::span<const std::byte> from) override;
  std::unique_ptr<backend::Texture> create_texture(const TextureOptions& options) override;
  std::unique_ptr<backend::Sampler> create_sampler(const SamplerOptions& options) override;
  std::unique_ptr<backend::Bindings> bind(const backend::Pipeline& pipeline,
                                          std::span<const backend::Binding> bindings) override;
  std::unique_ptr<backend::Recording> record(std::span<const backend::Command> commands,
                                             const backend::Buffer* timestamps) override;
  void submit(const backend::Recording& recording) override;

  std::vector<backend::Compiled> compile(std::span<const backend::PipelineSource> sources,
                                         const std::function<void()>& on_compiled) override;
  void map(const backend::Range& range,
           const std::function<void(std::span<std::byte>)>& use) override;
  void wait() override;

  std::unique_ptr<backend::Buffer> adopt_buffer(WGPUBuffer buffer) override;
  void record_into(WGPUCommandEncoder encoder, std::span<const backend::Command> commands) override;

 private:
  /// Fills in what is known once the device is open.
  void finish_opening();

  /// Runs `calls`, and throws if wgpu reported an error during them. A validation error gets the
  /// code `invalid`, and the message starts with `doing` unless that is empty. Every call of wgpu
  /// that can fail goes through here.
  void checked(ErrorCode invalid, std::string_view doing, const std::function<void()>& calls);
  /// Whether `checked` lets only one thread in at a time.
  bool serializes_calls() const;

  void note_loss(WGPUStringView message);
  void throw_if_lost();
  /// Polls until a callback has set `done`. The poll's own return value cannot be trusted.
  void wait_until(const std::atomic<bool>& done);

  std::unique_ptr<Pipeline> compile_one(const backend::PipelineSource& source,
                                        const std::string& wgsl);
  /// Returns a command buffer that holds the commands that `fill` puts into an encoder.
  std::unique_ptr<Recording> encode(const std::function<void(WGPUCommandEncoder)>& fill);
  Owned<WGPUBuffer> new_buffer(const WGPUBufferDescriptor& descriptor);
  /// Call this before wgpu is given `bytes` to copy to the device.
  void make_room_to_stage(std::uint64_t bytes, bool may_wait);

  // Callbacks write these two members until the device is released, so they are declared before
  // `handle_` and outlive it.
  std::mutex loss_mutex_;
  std::optional<std::string> loss_;

  backend::DeviceInfo info_;
  Adapter adapter_;
  bool adopted_ = false;
  Owned<WGPUDevice> handle_;
  Owned<WGPUQueue> queue_;
  std::mutex call_mutex_;
  /// What has been written since the last submit.
  std::atomic<std::uint64_t> staged_bytes_ = 0;

  /// Every timed submit writes `queries_` and `resolved_queries_` and then copies the result out,
  /// so all submits can share them.
  std::once_flag queries_made_;
  Owned<WGPUQuerySet> queries_;
  Owned<WGPUBuffer> resolved_queries_;

  /// wgpu frees a block of host memory along with the last buffer in the block, and allocating a
  /// new block takes milliseconds. This small buffer keeps alive the block that short reads use.
  std::once_flag anchor_made_;
  Owned<WGPUBuffer> anchor_;
};

/// Throws invalid_argument if an application has passed a null handle.
void require_handle(const void* handle, std::string_view what);

}  // namespace gpuassay::gpu::wgpu
