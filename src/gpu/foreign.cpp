#include "gpu/foreign.hpp"

#include <fmt/format.h>

#include "gpu/native.hpp"

namespace gpuassay::gpu {
namespace {

void require(const void* handle, std::string_view what) {
  if (handle == nullptr)
    throw Error(ErrorCode::invalid_argument, fmt::format("the {} is null", what));
}

}  // namespace

Limits limits_of(WGPUAdapter adapter) {
  require(adapter, "adapter");
  return describe(adapter, 0).limits;
}

Device adopt_device(WGPUAdapter adapter, WGPUDevice device, const ShaderRewriter& rewrite_shader) {
  require(adapter, "adapter");
  require(device, "device");
  auto state = std::make_shared<DeviceState>();
  AdapterInfo& info = state->adapter.info = describe(adapter, 0);
  if (!info.runs_compute())
    throw Error(ErrorCode::unsupported, info.name + " cannot run compute shaders");
  WGPULimits limits{};
  wgpuDeviceGetLimits(device, &limits);
  info.limits = from_native(limits);
  std::erase_if(info.features, [&](Feature feature) {
    return !wgpuDeviceHasFeature(device, native_name(feature));
  });

  wgpuDeviceAddRef(device);
  state->handle.reset(device);
  state->queue.reset(wgpuDeviceGetQueue(device));
  state->rewrite_shader = rewrite_shader;
  return Device(std::move(state));
}

Bytes adopt_buffer(const Device& device, WGPUBuffer buffer) {
  require(buffer, "buffer");
  if ((wgpuBufferGetUsage(buffer) & WGPUBufferUsage_Storage) == 0) {
    throw Error(ErrorCode::invalid_argument, "the buffer was created without the Storage usage");
  }
  auto allocation = std::make_shared<Allocation>(device.state(), 0);
  wgpuBufferAddRef(buffer);
  allocation->handle.reset(buffer);
  return {std::move(allocation), 0, wgpuBufferGetSize(buffer)};
}

void encode_into(const Device& device, WGPUCommandEncoder encoder, const Commands& commands) {
  require(encoder, "encoder");
  DeviceState& state = *device.state();
  state.guarded(ErrorCode::invalid_argument, "recording commands",
                [&] { encode_all(state, encoder, commands, nullptr); });
}

}  // namespace gpuassay::gpu
