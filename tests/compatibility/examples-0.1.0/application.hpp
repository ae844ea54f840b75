// Stands for an application that has its own wgpu-native device, with WebGPU's default limits.
#pragma once

#include <webgpu.h>
#include <wgpu.h>

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <vector>

struct Application {
  explicit Application(WGPUBackendType backend = WGPUBackendType_Undefined) {
    const WGPURequestAdapterOptions options{.featureLevel = WGPUFeatureLevel_Core,
                                            .backendType = backend};
    wgpuInstanceRequestAdapter(
        instance, &options,
        {.mode = WGPUCallbackMode_AllowSpontaneous,
         .callback = [](WGPURequestAdapterStatus, WGPUAdapter found, WGPUStringView, void* self,
                        void*) { static_cast<Application*>(self)->adapter = found; },
         .userdata1 = this});
    if (adapter == nullptr) throw std::runtime_error("no adapter");
    wgpuAdapterRequestDevice(
        adapter, nullptr,
        {.mode = WGPUCallbackMode_AllowSpontaneous,
         .callback = [](WGPURequestDeviceStatus, WGPUDevice opened, WGPUStringView, void* self,
                        void*) { static_cast<Application*>(self)->device = opened; },
         .userdata1 = this});
    if (device == nullptr) throw std::runtime_error("no device");
    queue = wgpuDeviceGetQueue(device);
  }
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;
  ~Application() {
    for (WGPUBuffer buffer : buffers) wgpuBufferRelease(buffer);
    wgpuQueueRelease(queue);
    wgpuDeviceRelease(device);
    wgpuAdapterRelease(adapter);
    wgpuInstanceRelease(instance);
  }

  WGPUBuffer make_buffer(const std::vector<std::uint32_t>& words,
                         WGPUBufferUsage usage = WGPUBufferUsage_Storage |
                                                 WGPUBufferUsage_CopySrc) {
    const WGPUBufferDescriptor descriptor{.usage = usage | WGPUBufferUsage_CopyDst,
                                          .size = words.size() * 4};
    buffers.push_back(wgpuDeviceCreateBuffer(device, &descriptor));
    wgpuQueueWriteBuffer(queue, buffers.back(), 0, words.data(), descriptor.size);
    return buffers.back();
  }

  void frame(const std::function<void(WGPUCommandEncoder)>& record) const {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device, nullptr);
    record(encoder);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
    wgpuQueueSubmit(queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
  }

  WGPUInstance instance = wgpuCreateInstance(nullptr);
  WGPUAdapter adapter = nullptr;
  WGPUDevice device = nullptr;
  WGPUQueue queue = nullptr;
  std::vector<WGPUBuffer> buffers;
};
