// Lets an application that already uses wgpu-native compute on its own device, in its own buffers
// and in its own command encoder. The library takes a reference to each handle that it keeps, and
// never destroys a handle. The application must not destroy a handle while the library or recorded
// work still uses it, because wgpu-native then aborts.
//
// The library uses the device's error scopes, which belong to the device and not to a thread. So if
// the application causes an error on another thread during a library call, that call catches it.
#pragma once

#include <cstdint>
#include <vector>

#include "gpuassay/batch.hpp"

// These match webgpu.h, which is not included here because packages put it in different folders.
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

/// Returns a context on `device`, which uses only the features and limits that `device` was created
/// with. The self-check runs before the first computation, as on any context. `options.adapter` is
/// ignored.
Context adopt(WGPUAdapter adapter, WGPUDevice device, const ContextOptions& options = {});

namespace detail {
Bytes wrap(const Context& context, WGPUBuffer buffer, std::uint64_t offset, std::uint64_t count,
           std::uint64_t item_size);
}

/// Views `count` elements of `buffer` as a Buffer. `offset` is in bytes, and must be a multiple of
/// the element's size. `buffer` needs the Storage usage, CopySrc to be downloaded, and CopyDst for
/// Context::write.
template <class T>
Buffer<T> wrap(const Context& context, WGPUBuffer buffer, std::uint64_t offset,
               std::uint64_t count) {
  return Buffer<T>(detail::wrap(context, buffer, offset, count, sizeof(T)));
}

/// Moves the batch's work into `encoder` for the application to submit. `encoder` must have no pass
/// open.
void encode(Batch& batch, WGPUCommandEncoder encoder);

}  // namespace gpuassay
