#pragma once

#include "gpu/backend.hpp"
#include "gpu/wgpu/handles.hpp"

namespace gpuassay::gpu::wgpu {

struct Adapter {
  /// `instance` and `handle` are null for an adapter that the application owns.
  std::shared_ptr<WGPUInstanceImpl> instance;
  Owned<WGPUAdapter> handle;
  AdapterInfo info;
};

Adapter find_adapter(const AdapterChoice& choice);

AdapterInfo describe(WGPUAdapter adapter, std::size_t index);
Limits from_native(const WGPULimits& limits);
WGPUFeatureName native_name(Feature feature);

}  // namespace gpuassay::gpu::wgpu
