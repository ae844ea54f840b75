// Compiling shaders, and binding resources to them.
#include "base/parallel.hpp"
#include "gpu/wgpu/device.hpp"
#include "gpu/wgpu/wgsl.hpp"

namespace gpuassay::gpu::wgpu {
namespace {

WGPUBindGroupLayoutEntry layout_entry_of(const Slot& slot) {
  constexpr std::array samples{WGPUTextureSampleType_Float, WGPUTextureSampleType_UnfilterableFloat,
                               WGPUTextureSampleType_Sint, WGPUTextureSampleType_Uint};
  constexpr std::array accesses{WGPUStorageTextureAccess_ReadOnly,
                                WGPUStorageTextureAccess_WriteOnly,
                                WGPUStorageTextureAccess_ReadWrite};
  WGPUBindGroupLayoutEntry entry{.binding = slot.binding, .visibility = WGPUShaderStage_Compute};
  switch (slot.kind) {
    case Slot::Kind::uniform: entry.buffer.type = WGPUBufferBindingType_Uniform; break;
    case Slot::Kind::storage:
      entry.buffer.type = slot.access == Slot::Access::read ? WGPUBufferBindingType_ReadOnlyStorage
                                                            : WGPUBufferBindingType_Storage;
      break;
    case Slot::Kind::texture:
      entry.texture = {.sampleType = samples.at(static_cast<std::size_t>(slot.format->sample)),
                       .viewDimension = native_dimension(slot.dimension)};
      break;
    case Slot::Kind::storage_texture:
      entry.storageTexture = {.access = accesses.at(static_cast<std::size_t>(slot.access)),
                              .format = native_format(*slot.format),
                              .viewDimension = native_dimension(slot.dimension)};
      break;
    case Slot::Kind::sampler:
      entry.sampler.type =
          slot.linear ? WGPUSamplerBindingType_Filtering : WGPUSamplerBindingType_NonFiltering;
  }
  return entry;
}

/// Creates the pipeline layout, and stores the layout of each bind group in `pipeline`.
Owned<WGPUPipelineLayout> layout_of(WGPUDevice device, const std::vector<Slot>& slots,
                                    Pipeline& pipeline) {
  std::vector<std::vector<WGPUBindGroupLayoutEntry>> groups;
  for (const Slot& slot : slots) {
    groups.resize(std::max<std::size_t>(groups.size(), slot.group + 1));
    groups[slot.group].push_back(layout_entry_of(slot));
  }
  std::vector<WGPUBindGroupLayout> handles;
  for (const auto& entries : groups) {
    const WGPUBindGroupLayoutDescriptor descriptor{.entryCount = entries.size(),
                                                   .entries = entries.data()};
    handles.push_back(wgpuDeviceCreateBindGroupLayout(device, &descriptor));
    pipeline.layouts.emplace_back(handles.back());
  }
  const WGPUPipelineLayoutDescriptor descriptor{.bindGroupLayoutCount = handles.size(),
                                                .bindGroupLayouts = handles.data()};
  return Owned<WGPUPipelineLayout>(wgpuDeviceCreatePipelineLayout(device, &descriptor));
}

WGPUBindGroupEntry entry_of(const backend::Binding& binding) {
  WGPUBindGroupEntry entry{.binding = binding.binding};
  if (const auto* const range = std::get_if<backend::Range>(&binding.resource)) {
    entry.buffer = handle_of(range->buffer);
    entry.offset = range->offset;
    entry.size = range->size;
  } else if (const auto* const texture = std::get_if<const backend::Texture*>(&binding.resource)) {
    entry.textureView = static_cast<const Texture*>(*texture)->view.get();
  } else {
    const auto* const sampler = std::get<const backend::Sampler*>(binding.resource);
    entry.sampler = static_cast<const Sampler*>(sampler)->handle.get();
  }
  return entry;
}

}  // namespace

std::unique_ptr<Pipeline> Device::compile_one(const backend::PipelineSource& source,
                                              const std::string& wgsl) {
  auto pipeline = std::make_unique<Pipeline>();
  pipeline->name = source.name;
  std::vector<WGPUConstantEntry> constants;
  for (const auto& [key, value] : source.constants)
    constants.push_back({.key = view(key), .value = value});
  checked(ErrorCode::shader_compile, "", [&] {
    const WGPUShaderSourceWGSL code{.chain = {.sType = WGPUSType_ShaderSourceWGSL},
                                    .code = view(wgsl)};
    const WGPUShaderModuleDescriptor module_descriptor{.nextInChain = &code.chain};
    const Owned<WGPUShaderModule> module(
        wgpuDeviceCreateShaderModule(handle_.get(), &module_descriptor));
    const Owned<WGPUPipelineLayout> layout =
        source.slots ? layout_of(handle_.get(), *source.slots, *pipeline) : nullptr;
    const WGPUComputePipelineDescriptor descriptor{.layout = layout.get(),
                                                   .compute = {.module = module.get(),
                                                               .entryPoint = view(source.entry),
                                                               .constantCount = constants.size(),
                                                               .constants = constants.data()}};
    pipeline->handle.reset(wgpuDeviceCreateComputePipeline(handle_.get(), &descriptor));
  });
  if (!pipeline->layouts.empty()) return pipeline;
  checked(ErrorCode::shader_compile, "", [&] {
    pipeline->layouts.emplace_back(
        wgpuComputePipelineGetBindGroupLayout(pipeline->handle.get(), 0));
  });
  return pipeline;
}

std::vector<backend::Compiled> Device::compile(std::span<const backend::PipelineSource> sources,
                                               const std::function<void()>& on_compiled) {
  std::vector<backend::Compiled> compiled(sources.size());
  std::mutex callback_mutex;
  const auto compile_at = [&](std::size_t i) {
    const std::string wgsl = adapted_wgsl(sources[i].wgsl);
    try {
      compiled[i] = compile_one(sources[i], wgsl);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::shader_compile) throw;
      compiled[i] = diagnose(error.what(), wgsl);
    }
    const std::scoped_lock lock(callback_mutex);
    on_compiled();
  };
  base::parallel_for(sources.size(), compile_at, serializes_calls() ? 1 : base::thread_count());
  return compiled;
}

std::unique_ptr<backend::Bindings> Device::bind(const backend::Pipeline& any_pipeline,
                                                std::span<const backend::Binding> bindings) {
  const auto& pipeline = static_cast<const Pipeline&>(any_pipeline);
  std::vector<std::vector<WGPUBindGroupEntry>> entries(pipeline.layouts.size());
  for (const backend::Binding& binding : bindings)
    entries.at(binding.group).push_back(entry_of(binding));
  auto bound = std::make_unique<Bindings>();
  bound->pipeline = pipeline.handle.get();
  checked(ErrorCode::invalid_argument, "binding buffers to " + pipeline.name, [&] {
    for (std::size_t group = 0; group < entries.size(); ++group) {
      const WGPUBindGroupDescriptor descriptor{.layout = pipeline.layouts[group].get(),
                                               .entryCount = entries[group].size(),
                                               .entries = entries[group].data()};
      bound->groups.emplace_back(wgpuDeviceCreateBindGroup(handle_.get(), &descriptor));
    }
  });
  return bound;
}

}  // namespace gpuassay::gpu::wgpu
