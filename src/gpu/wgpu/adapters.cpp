#include "gpu/wgpu/adapters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "gpu/choose_adapter.hpp"

namespace gpuassay::gpu {
namespace wgpu {
namespace {

Backend backend_of(WGPUBackendType type) {
  switch (type) {
    case WGPUBackendType_Vulkan: return Backend::vulkan;
    case WGPUBackendType_Metal: return Backend::metal;
    case WGPUBackendType_D3D12: return Backend::dx12;
    case WGPUBackendType_OpenGL:
    case WGPUBackendType_OpenGLES: return Backend::gl;
    default: return Backend::unknown;
  }
}

AdapterType type_of(WGPUAdapterType type) {
  switch (type) {
    case WGPUAdapterType_DiscreteGPU: return AdapterType::discrete;
    case WGPUAdapterType_IntegratedGPU: return AdapterType::integrated;
    case WGPUAdapterType_CPU: return AdapterType::cpu;
    default: return AdapterType::unknown;
  }
}

/// NVIDIA's headless GL reports compute limits for a 3.3 context, whose shading language has no
/// compute shaders. Only the version at the start of the driver string tells.
bool is_old_desktop_gl(const AdapterInfo& info) {
  int major = 0;
  int minor = 0;
  char dot = 0;
  std::istringstream version(info.driver);
  return info.backend == Backend::gl && version >> major >> dot >> minor &&
         std::pair(major, minor) < std::pair(4, 3);
}

void append_adapters(std::vector<Adapter>& adapters, WGPUInstanceBackend backends) {
  // With no flag at all wgpu takes its own defaults, which may load validation layers.
  const WGPUInstanceExtras extras{.chain = {.sType = WGPUSType(WGPUSType_InstanceExtras)},
                                  .backends = backends,
                                  .flags = WGPUInstanceFlag_DiscardHalLabels};
  const WGPUInstanceDescriptor descriptor{.nextInChain = &extras.chain};
  WGPUInstance created = wgpuCreateInstance(&descriptor);
  if (created == nullptr) return;
  const std::shared_ptr<WGPUInstanceImpl> instance(created, Release{});

  std::vector<WGPUAdapter> handles(wgpuInstanceEnumerateAdapters(created, nullptr, nullptr));
  if (handles.empty()) return;
  wgpuInstanceEnumerateAdapters(created, nullptr, handles.data());
  for (WGPUAdapter handle : handles) {
    adapters.push_back({instance, Owned<WGPUAdapter>(handle), describe(handle, adapters.size())});
  }
}

std::vector<AdapterInfo> infos_of(const std::vector<Adapter>& adapters) {
  std::vector<AdapterInfo> infos(adapters.size());
  std::ranges::transform(adapters, infos.begin(), &Adapter::info);
  return infos;
}

}  // namespace

Limits from_native(const WGPULimits& limits) {
  return {.buffer_bytes = limits.maxBufferSize,
          .storage_binding_bytes = limits.maxStorageBufferBindingSize,
          .storage_offset_alignment = limits.minStorageBufferOffsetAlignment,
          .workgroup_storage_bytes = limits.maxComputeWorkgroupStorageSize,
          .workgroup_invocations =
              std::min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX),
          .workgroups_per_dimension = limits.maxComputeWorkgroupsPerDimension};
}

AdapterInfo describe(WGPUAdapter adapter, std::size_t index) {
  WGPUAdapterInfo native{.adapterType = WGPUAdapterType_Unknown};
  wgpuAdapterGetInfo(adapter, &native);
  WGPULimits limits{};
  wgpuAdapterGetLimits(adapter, &limits);
  AdapterInfo info{.index = index,
                   .name = text(native.device),
                   .backend = backend_of(native.backendType),
                   .type = type_of(native.adapterType),
                   .driver = text(native.description),
                   .vendor_id = native.vendorID,
                   .device_id = native.deviceID,
                   .limits = from_native(limits)};
  wgpuAdapterInfoFreeMembers(native);
  if (is_old_desktop_gl(info)) info.limits.workgroups_per_dimension = 0;
  for (const Feature feature : all_features) {
    const WGPUFeatureName name = native_name(feature);
    if (name != WGPUFeatureName_Undefined && wgpuAdapterHasFeature(adapter, name))
      info.features.push_back(feature);
  }
  return info;
}

WGPUFeatureName native_name(Feature feature) {
  switch (feature) {
    case Feature::f16: return WGPUFeatureName_ShaderF16;
    case Feature::f64: return WGPUFeatureName(WGPUNativeFeature_ShaderF64);
    case Feature::i64: return WGPUFeatureName(WGPUNativeFeature_ShaderInt64);
    case Feature::subgroups: return WGPUFeatureName(WGPUNativeFeature_Subgroup);
    case Feature::timestamps: return WGPUFeatureName_TimestampQuery;
    case Feature::matrices: break;
  }
  return WGPUFeatureName_Undefined;
}

Adapter find_adapter(const AdapterChoice& choice) {
  std::vector<Adapter> adapters;
  append_adapters(adapters, WGPUInstanceBackend_Primary);
  // Starting GL is slow, so GL is skipped when the choice is sure to be another adapter.
  const bool has_discrete = std::ranges::any_of(
      adapters, [](const Adapter& adapter) { return adapter.info.type == AdapterType::discrete; });
  if (!has_discrete || !choice.index_or_name.empty() || choice.backend) {
    append_adapters(adapters, WGPUInstanceBackend_GL);
  }
  return std::move(adapters[choose_adapter(infos_of(adapters), choice).index]);
}

}  // namespace wgpu

backend::Runtime backend::runtime() {
  Runtime runtime{
      .name = "wgpu-native",
      .system = GPUASSAY_SYSTEM,
      .advice =
          "install the Vulkan loader and your GPU's driver, or Mesa's lavapipe (Debian: "
          "mesa-vulkan-drivers) to run in software",
      .zeroes_workgroup_memory = false};
  // Builds made outside its release process hold no version.
  if (const std::uint32_t version = wgpuGetVersion(); version != 0) {
    runtime.name += fmt::format(" {}.{}.{}.{}", version >> 24, (version >> 16) & 0xff,
                                (version >> 8) & 0xff, version & 0xff);
  }
  return runtime;
}

std::vector<AdapterInfo> backend::list_adapters() {
  std::vector<wgpu::Adapter> adapters;
  wgpu::append_adapters(adapters, WGPUInstanceBackend_Primary);
  wgpu::append_adapters(adapters, WGPUInstanceBackend_GL);
  return wgpu::infos_of(adapters);
}

}  // namespace gpuassay::gpu
