// For an application that already uses wgpu-native: computing on its device, in its buffers and in
// its command encoder. The library holds a reference of its own to each handle that it keeps, and
// never destroys one. The application must not destroy one either while the library or recorded
// work still uses it, since wgpu-native then aborts.
//
// The library uses the device's error scopes, which belong to the device and not to a thread. An
// error of the application's, on another thread during one of our calls, is caught by that call.
#pragma once

#include <cstdint>
#include <vector>

#include "gpuassay/batch.hpp"

// As webgpu.h declares them. It is not included here, since packages put it in different folders.
using WGPUAdapter = struct WGPUAdapterImpl*;
using WGPUDevice = struct WGPUDeviceImpl*;
using WGPUBuffer = struct WGPUBufferImpl*;
using WGPUCommandEncoder = struct WGPUCommandEncoderImpl*;

namespace gpuassay {

/// What to ask for when creating the device. WebGPU's defaults work too, with smaller inputs and
/// tiles.
struct DeviceRequest {
  std::vector<Feature> features;
  /// For maxBufferSize, maxStorageBufferBindingSize, minStorageBufferOffsetAlignment,
  /// maxComputeWorkgroupStorageSize, maxComputeInvocationsPerWorkgroup and
  /// maxComputeWorkgroupSizeX, and maxComputeWorkgroupsPerDimension, in that order.
  Limits limits;
};

DeviceRequest recommended_request(WGPUAdapter adapter);

/// A context on `device`, which uses only the features and limits that it was created with. The
/// self-check runs before its first computation, as on any other. `options.adapter` is ignored.
Context adopt(WGPUAdapter adapter, WGPUDevice device, const ContextOptions& options = {});

namespace detail {
Bytes wrap(const Context& context, WGPUBuffer buffer, std::uint64_t offset, std::uint64_t count,
           std::uint64_t item_size);
}

/// `count` elements of `buffer` from byte `offset` on, which is a multiple of the element's size.
/// The buffer needs the Storage usage, and CopySrc as well to be downloaded.
template <class T>
Buffer<T> wrap(const Context& context, WGPUBuffer buffer, std::uint64_t offset,
               std::uint64_t count) {
  return Buffer<T>(detail::wrap(context, buffer, offset, count, sizeof(T)));
}

/// Moves the batch's work into `encoder`, which has no pass open, for the application to submit.
void encode(Batch& batch, WGPUCommandEncoder encoder);

}  // namespace gpuassay
