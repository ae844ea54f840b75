// Compiling shaders, and the pipeline cache.
#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <thread>

#include "gpu/native.hpp"

namespace gpuassay::gpu {
namespace {

/// FNV-1a, because result files need a hash that is the same on every platform.
std::uint64_t hash(std::string_view source) {
  std::uint64_t value = 0xcbf29ce484222325;
  for (const unsigned char byte : source) value = (value ^ byte) * 0x100000001b3;
  return value;
}

/// A layout of all that user code declares. The automatic one would leave out what the entry point
/// does not use, and there is no way to ask what that is.
Owned<WGPUPipelineLayout> declared_layout(DeviceState& device, Pipeline& pipeline) {
  std::vector<std::vector<WGPUBindGroupLayoutEntry>> groups;
  for (const Slot& slot : pipeline.slots) {
    constexpr std::array types{WGPUBufferBindingType_Uniform, WGPUBufferBindingType_ReadOnlyStorage,
                               WGPUBufferBindingType_Storage};
    if (slot.kind == Slot::Kind::other || slot.group >= 8) {
      throw Error(ErrorCode::invalid_argument,
                  slot.name + " must be a buffer in one of the groups 0 to 7");
    }
    groups.resize(std::max<std::size_t>(groups.size(), slot.group + 1));
    groups[slot.group].push_back(
        {.binding = slot.binding,
         .visibility = WGPUShaderStage_Compute,
         .buffer = {.type = types.at(static_cast<std::size_t>(slot.kind))}});
  }
  std::vector<WGPUBindGroupLayout> handles;
  for (const auto& entries : groups) {
    const WGPUBindGroupLayoutDescriptor descriptor{.entryCount = entries.size(),
                                                   .entries = entries.data()};
    handles.push_back(wgpuDeviceCreateBindGroupLayout(device.handle.get(), &descriptor));
    pipeline.layouts.emplace_back(handles.back());
  }
  const WGPUPipelineLayoutDescriptor descriptor{.bindGroupLayoutCount = handles.size(),
                                                .bindGroupLayouts = handles.data()};
  return Owned<WGPUPipelineLayout>(
      wgpuDeviceCreatePipelineLayout(device.handle.get(), &descriptor));
}

/// Call inside DeviceState::guarded; the pipeline is valid only if that does not throw.
std::unique_ptr<Pipeline> compile(DeviceState& device, const Shader& shader) {
  std::string wgsl = shader.render();
  if (device.rewrite_shader) wgsl = device.rewrite_shader(shader.name(), std::move(wgsl));
  const Declarations declared = shader.user ? declarations_of(wgsl) : Declarations{};
  wgsl = for_wgpu_native(std::move(wgsl));
  auto pipeline = std::make_unique<Pipeline>(shader.name(), hash(wgsl));
  pipeline->slots = declared.slots;

  const WGPUShaderSourceWGSL source{.chain = {.sType = WGPUSType_ShaderSourceWGSL},
                                    .code = view(wgsl)};
  const WGPUShaderModuleDescriptor module_descriptor{.nextInChain = &source.chain};
  const Owned<WGPUShaderModule> module(
      wgpuDeviceCreateShaderModule(device.handle.get(), &module_descriptor));
  WGPUComputePipelineDescriptor descriptor{
      .compute = {.module = module.get(), .entryPoint = view("main")}};
  Owned<WGPUPipelineLayout> layout;
  std::vector<WGPUConstantEntry> constants;
  if (shader.user) {
    for (const auto& [name, value] : shader.user->overrides)
      constants.push_back({.key = view(declared.overrides.at(name)), .value = value});
    layout = declared_layout(device, *pipeline);
    descriptor.layout = layout.get();
    descriptor.compute.entryPoint = view(shader.user->entry);
    descriptor.compute.constantCount = constants.size();
    descriptor.compute.constants = constants.data();
  }
  pipeline->handle.reset(wgpuDeviceCreateComputePipeline(device.handle.get(), &descriptor));
  return pipeline;
}

const Pipeline& store(DeviceState& device, const std::string& key,
                      std::unique_ptr<Pipeline> pipeline) {
  device.guarded(ErrorCode::shader_compile, "shader " + pipeline->name, [&] {
    if (pipeline->layouts.empty())
      pipeline->layouts.emplace_back(
          wgpuComputePipelineGetBindGroupLayout(pipeline->handle.get(), 0));
  });
  const std::scoped_lock lock(device.pipeline_mutex);
  return *device.pipelines.try_emplace(key, std::move(pipeline)).first->second;
}

const Pipeline* cached(DeviceState& device, const std::string& key) {
  const std::scoped_lock lock(device.pipeline_mutex);
  const auto found = device.pipelines.find(key);
  return found == device.pipelines.end() ? nullptr : found->second.get();
}

}  // namespace

const Pipeline& pipeline_for(DeviceState& device, const Shader& shader) {
  const std::string key = shader.key();
  if (const Pipeline* pipeline = cached(device, key)) return *pipeline;
  std::unique_ptr<Pipeline> pipeline;
  try {
    device.guarded(ErrorCode::shader_compile, "shader " + shader.name(),
                   [&] { pipeline = compile(device, shader); });
  } catch (const Error& error) {
    if (!shader.user || error.code() != ErrorCode::shader_compile) throw;
    throw Error(error.code(), locate_error(*shader.user, shader.render_user(), error.what()));
  }
  return store(device, key, std::move(pipeline));
}

void Device::precompile(std::span<const Shader> shaders,
                        const std::function<void()>& on_compiled) const {
  std::map<std::string, const Shader*> missing;
  for (const Shader& shader : shaders) {
    std::string key = shader.key();
    if (cached(*state_, key) == nullptr) missing.emplace(std::move(key), &shader);
  }
  const std::vector<std::pair<std::string, const Shader*>> queue(missing.begin(), missing.end());
  std::vector<std::unique_ptr<Pipeline>> compiled(queue.size());
  std::atomic<std::size_t> next = 0;
  std::mutex callback_mutex;
  const auto work = [&] {
    for (std::size_t i = next++; i < queue.size(); i = next++) {
      compiled[i] = compile(*state_, *queue[i].second);
      const std::scoped_lock lock(callback_mutex);
      on_compiled();
    }
  };

  // GL has one context, and wgpu aborts when a thread waits long for it.
  const unsigned threads =
      adapter().backend == Backend::gl ? 1 : std::max(1U, std::thread::hardware_concurrency());
  try {
    state_->guarded(ErrorCode::shader_compile, "compiling", [&] {
      std::vector<std::future<void>> workers(std::min<std::size_t>(threads, queue.size()));
      for (auto& worker : workers) worker = std::async(std::launch::async, work);
      for (auto& worker : workers) worker.get();
    });
  } catch (const Error& error) {
    // One scope cannot say which shader failed, so each is compiled alone when it is used.
    if (error.code() == ErrorCode::shader_compile) return;
    throw;
  }
  for (std::size_t i = 0; i < queue.size(); ++i) {
    store(*state_, queue[i].first, std::move(compiled[i]));
  }
}

std::uint64_t Device::source_hash(const Shader& shader) const {
  return pipeline_for(*state_, shader).source_hash;
}

}  // namespace gpuassay::gpu
