#include <fmt/format.h>

#include "gpu/native.hpp"

namespace gpuassay::gpu {
namespace {

void encode_copy(const DeviceState& device, WGPUCommandEncoder encoder, const Copy& copy) {
  if (copy.from.size != copy.to.size) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("cannot copy {} bytes into {}", copy.from.size, copy.to.size));
  }
  wgpuCommandEncoderCopyBufferToBuffer(encoder, handle_of(copy.from, device), copy.from.offset,
                                       handle_of(copy.to, device), copy.to.offset, copy.to.size);
}

/// A compute pass, ended when it goes out of scope.
class Pass {
 public:
  Pass(WGPUCommandEncoder encoder, const WGPUComputePassTimestampWrites* timestamps) {
    const WGPUComputePassDescriptor descriptor{.timestampWrites = timestamps};
    handle_.reset(wgpuCommandEncoderBeginComputePass(encoder, &descriptor));
  }
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  ~Pass() { wgpuComputePassEncoderEnd(handle_.get()); }

  void add(const DeviceState& device, const Dispatch& dispatch) {
    const BindGroup* group = dispatch.bindings.get();
    if (group == nullptr || group->device.get() != &device) {
      throw Error(ErrorCode::invalid_argument, "a dispatch was not prepared on this device");
    }
    if (group != bound_) {
      wgpuComputePassEncoderSetPipeline(handle_.get(), group->pipeline->handle.get());
      for (std::uint32_t i = 0; i < group->handles.size(); ++i)
        wgpuComputePassEncoderSetBindGroup(handle_.get(), i, group->handles[i].get(), 0, nullptr);
      bound_ = group;
    }
    wgpuComputePassEncoderDispatchWorkgroups(handle_.get(), dispatch.x, dispatch.y, dispatch.z);
  }

 private:
  Owned<WGPUComputePassEncoder> handle_;
  const BindGroup* bound_ = nullptr;
};

}  // namespace

void encode_all(const DeviceState& device, WGPUCommandEncoder encoder, const Commands& commands,
                WGPUQuerySet query_set) {
  const WGPUComputePassTimestampWrites timestamps{query_set, 0, 1};
  std::optional<Pass> pass;
  for (const auto& command : commands) {
    if (const auto* dispatch = std::get_if<Dispatch>(&command)) {
      if (!pass) pass.emplace(encoder, query_set != nullptr ? &timestamps : nullptr);
      pass->add(device, *dispatch);
    } else {
      pass.reset();
      encode_copy(device, encoder, std::get<Copy>(command));
    }
  }
}

Owned<WGPUCommandBuffer> encode(DeviceState& device, const Commands& commands,
                                const Encoding& encoding) {
  Owned<WGPUCommandBuffer> buffer;
  // Mistakes are reported when the encoder finishes; submitting after one would abort.
  device.guarded(ErrorCode::invalid_argument, "recording commands", [&] {
    const Owned<WGPUCommandEncoder> encoder(
        wgpuDeviceCreateCommandEncoder(device.handle.get(), nullptr));
    encode_all(device, encoder.get(), commands, encoding.timestamps);
    if (encoding.after) encoding.after(encoder.get());
    buffer.reset(wgpuCommandEncoderFinish(encoder.get(), nullptr));
  });
  return buffer;
}

void submit(DeviceState& device, const Owned<WGPUCommandBuffer>& commands) {
  device.throw_if_lost();
  WGPUCommandBuffer handle = commands.get();
  wgpuQueueSubmit(device.queue.get(), 1, &handle);
}

void Device::submit(const Commands& commands) const {
  gpu::submit(*state_, encode(*state_, commands));
}

}  // namespace gpuassay::gpu
