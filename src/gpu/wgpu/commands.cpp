// Recording and submitting commands.
#include "gpu/wgpu/device.hpp"

namespace gpuassay::gpu::wgpu {
namespace {

/// A compute pass, ended when it goes out of scope.
class ComputePass {
 public:
  ComputePass(WGPUCommandEncoder encoder, const WGPUComputePassTimestampWrites* timestamps) {
    const WGPUComputePassDescriptor descriptor{.timestampWrites = timestamps};
    handle_.reset(wgpuCommandEncoderBeginComputePass(encoder, &descriptor));
  }
  ComputePass(const ComputePass&) = delete;
  ComputePass& operator=(const ComputePass&) = delete;
  ~ComputePass() { wgpuComputePassEncoderEnd(handle_.get()); }

  void add(const backend::Dispatch& dispatch) {
    const auto* const bindings = static_cast<const Bindings*>(dispatch.bindings);
    if (bindings != bound_) {
      wgpuComputePassEncoderSetPipeline(handle_.get(), bindings->pipeline);
      for (std::uint32_t i = 0; i < bindings->groups.size(); ++i)
        wgpuComputePassEncoderSetBindGroup(handle_.get(), i, bindings->groups[i].get(), 0, nullptr);
      bound_ = bindings;
    }
    if (const backend::Range& grid = dispatch.grid; grid.buffer != nullptr) {
      wgpuComputePassEncoderDispatchWorkgroupsIndirect(handle_.get(), handle_of(grid.buffer),
                                                       grid.offset);
      return;
    }
    const auto [x, y, z] = dispatch.workgroups;
    wgpuComputePassEncoderDispatchWorkgroups(handle_.get(), x, y, z);
  }

 private:
  Owned<WGPUComputePassEncoder> handle_;
  const Bindings* bound_ = nullptr;
};

void copy_texels(WGPUCommandEncoder encoder, const backend::TexelCopy& copy) {
  const auto [width, height, depth] = copy.texture->options.size;
  const WGPUExtent3D size{width, height, depth};
  const WGPUTexelCopyBufferInfo buffer{
      {copy.rows.offset, static_cast<std::uint32_t>(copy.texture->options.row_bytes()), height},
      handle_of(copy.rows.buffer)};
  const WGPUTexelCopyTextureInfo texture{
      .texture = static_cast<const Texture*>(copy.texture)->handle.get(),
      .aspect = WGPUTextureAspect_All};
  if (copy.to_texture) {
    wgpuCommandEncoderCopyBufferToTexture(encoder, &buffer, &texture, &size);
  } else {
    wgpuCommandEncoderCopyTextureToBuffer(encoder, &texture, &buffer, &size);
  }
}

/// If `queries` is not null, the commands are all dispatches, and their pass writes timestamp
/// queries 0 and 1.
void encode_commands(WGPUCommandEncoder encoder, std::span<const backend::Command> commands,
                     WGPUQuerySet queries) {
  const WGPUComputePassTimestampWrites timestamps{queries, 0, 1};
  std::optional<ComputePass> pass;
  for (const backend::Command& command : commands) {
    if (const auto* dispatch = std::get_if<backend::Dispatch>(&command)) {
      if (!pass) pass.emplace(encoder, queries != nullptr ? &timestamps : nullptr);
      pass->add(*dispatch);
      continue;
    }
    pass.reset();
    if (const auto* texels = std::get_if<backend::TexelCopy>(&command)) {
      copy_texels(encoder, *texels);
      continue;
    }
    const auto& [from, to] = std::get<backend::Copy>(command);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, handle_of(from.buffer), from.offset,
                                         handle_of(to.buffer), to.offset, to.size);
  }
}

}  // namespace

std::unique_ptr<Recording> Device::encode(const std::function<void(WGPUCommandEncoder)>& fill) {
  auto recording = std::make_unique<Recording>();
  // Mistakes are reported when the encoder finishes. Submitting after one would abort.
  checked(ErrorCode::invalid_argument, "recording commands", [&] {
    const Owned<WGPUCommandEncoder> encoder(wgpuDeviceCreateCommandEncoder(handle_.get(), nullptr));
    fill(encoder.get());
    recording->handle.reset(wgpuCommandEncoderFinish(encoder.get(), nullptr));
  });
  return recording;
}

std::unique_ptr<backend::Recording> Device::record(std::span<const backend::Command> commands,
                                                   const backend::Buffer* timestamps) {
  if (timestamps == nullptr)
    return encode([&](WGPUCommandEncoder encoder) { encode_commands(encoder, commands, nullptr); });

  constexpr std::uint64_t size = sizeof(backend::Timestamps);
  std::call_once(queries_made_, [&] {
    resolved_queries_ =
        new_buffer({.usage = WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc, .size = size});
    const WGPUQuerySetDescriptor descriptor{.type = WGPUQueryType_Timestamp, .count = 2};
    checked(ErrorCode::unsupported, "creating timestamp queries",
            [&] { queries_.reset(wgpuDeviceCreateQuerySet(handle_.get(), &descriptor)); });
  });
  return encode([&](WGPUCommandEncoder encoder) {
    encode_commands(encoder, commands, queries_.get());
    wgpuCommandEncoderResolveQuerySet(encoder, queries_.get(), 0, 2, resolved_queries_.get(), 0);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, resolved_queries_.get(), 0, handle_of(timestamps),
                                         0, size);
  });
}

void Device::submit(const backend::Recording& recording) {
  throw_if_lost();
  WGPUCommandBuffer commands = static_cast<const Recording&>(recording).handle.get();
  staged_bytes_ = 0;
  wgpuQueueSubmit(queue_.get(), 1, &commands);
}

void Device::record_into(WGPUCommandEncoder encoder, std::span<const backend::Command> commands) {
  require_handle(encoder, "encoder");
  checked(ErrorCode::invalid_argument, "recording commands",
          [&] { encode_commands(encoder, commands, nullptr); });
}

}  // namespace gpuassay::gpu::wgpu
