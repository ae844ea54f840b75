// Compiling shaders, the pipeline cache, and binding buffers to a pipeline.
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

/// Call inside DeviceState::guarded; the pipeline is valid only if that does not throw.
std::unique_ptr<Pipeline> compile(DeviceState& device, const Shader& shader) {
  std::string wgsl = shader.render();
  if (device.rewrite_shader) wgsl = device.rewrite_shader(shader.name(), std::move(wgsl));
  // WGSL requires this line, and wgpu-native rejects it. Blanks keep the positions in messages.
  constexpr std::string_view directive = "enable subgroups;";
  if (const std::size_t at = wgsl.find(directive); at != std::string::npos) {
    wgsl.replace(at, directive.size(), directive.size(), ' ');
  }
  const WGPUShaderSourceWGSL source{.chain = {.sType = WGPUSType_ShaderSourceWGSL},
                                    .code = view(wgsl)};
  const WGPUShaderModuleDescriptor module_descriptor{.nextInChain = &source.chain};
  const Owned<WGPUShaderModule> module(
      wgpuDeviceCreateShaderModule(device.handle.get(), &module_descriptor));
  const WGPUComputePipelineDescriptor descriptor{
      .compute = {.module = module.get(), .entryPoint = view("main")}};
  return std::make_unique<Pipeline>(shader.name(), hash(wgsl),
                                    Owned<WGPUComputePipeline>(wgpuDeviceCreateComputePipeline(
                                        device.handle.get(), &descriptor)));
}

const Pipeline& store(DeviceState& device, const std::string& key,
                      std::unique_ptr<Pipeline> pipeline) {
  device.guarded(ErrorCode::shader_compile, "shader " + pipeline->name, [&] {
    pipeline->layout.reset(wgpuComputePipelineGetBindGroupLayout(pipeline->handle.get(), 0));
  });
  const std::scoped_lock lock(device.pipeline_mutex);
  return *device.pipelines.try_emplace(key, std::move(pipeline)).first->second;
}

const Pipeline* cached(DeviceState& device, const std::string& key) {
  const std::scoped_lock lock(device.pipeline_mutex);
  const auto found = device.pipelines.find(key);
  return found == device.pipelines.end() ? nullptr : found->second.get();
}

const Pipeline& pipeline_for(DeviceState& device, const Shader& shader) {
  const std::string key = shader.key();
  if (const Pipeline* pipeline = cached(device, key)) return *pipeline;
  std::unique_ptr<Pipeline> pipeline;
  device.guarded(ErrorCode::shader_compile, "shader " + shader.name(),
                 [&] { pipeline = compile(device, shader); });
  return store(device, key, std::move(pipeline));
}

WGPUBindGroupEntry storage_entry(const DeviceState& device, std::uint32_t binding,
                                 const Bytes& bytes) {
  const Limits& limits = device.adapter.info.limits;
  if (bytes.size > limits.storage_binding_bytes) {
    throw Error(ErrorCode::too_large,
                fmt::format("{} bytes are over this device's binding limit of {}", bytes.size,
                            limits.storage_binding_bytes));
  }
  if (bytes.offset % limits.storage_offset_alignment != 0) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("a slice starts at byte {}, and this device needs a multiple of {}",
                            bytes.offset, limits.storage_offset_alignment));
  }
  // wgpu-native aborts on a binding of no bytes.
  if (bytes.size == 0) throw Error(ErrorCode::invalid_argument, "an empty buffer cannot be bound");
  return {.binding = binding,
          .buffer = handle_of(bytes, device),
          .offset = bytes.offset,
          .size = divide_up(bytes.size, 4) * 4};
}

}  // namespace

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

Dispatch Device::prepare(const Shader& shader, const std::vector<std::uint32_t>& parameters,
                         const std::vector<Bytes>& buffers, std::uint64_t workgroups,
                         const Texture& texture) const {
  const std::uint64_t side = adapter().limits.workgroups_per_dimension;
  // group_index() is a u32, and folding adds less than one workgroup a row.
  const std::uint64_t most = std::min<std::uint64_t>(side * side, 0xffff0000);
  if (workgroups > most) {
    throw Error(ErrorCode::too_large,
                fmt::format("{} workgroups are over this device's limit of {}", workgroups, most));
  }

  auto group =
      std::make_shared<BindGroup>(state_, &pipeline_for(*state_, shader), buffers, texture);
  std::vector<WGPUBindGroupEntry> entries;
  entries.reserve(buffers.size() + 1);
  for (std::uint32_t i = 0; i < buffers.size(); ++i) {
    entries.push_back(storage_entry(*state_, i + 1, buffers[i]));
  }
  if (texture) append_entries(*texture, *state_, entries);
  if (!parameters.empty()) {
    const Bytes& uniform = group->buffers.emplace_back(
        create_buffer(state_, divide_up(parameters.size(), 4) * 16, WGPUBufferUsage_Uniform,
                      std::as_bytes(std::span(parameters))));
    entries.push_back({.binding = 0, .buffer = handle_of(uniform, *state_), .size = uniform.size});
  }
  const WGPUBindGroupDescriptor descriptor{.layout = group->pipeline->layout.get(),
                                           .entryCount = entries.size(),
                                           .entries = entries.data()};
  state_->guarded(ErrorCode::invalid_argument, "binding buffers to " + shader.name(), [&] {
    group->handle.reset(wgpuDeviceCreateBindGroup(state_->handle.get(), &descriptor));
  });

  const std::uint64_t rows = std::max<std::uint64_t>(1, divide_up(workgroups, side));
  return {std::move(group), static_cast<std::uint32_t>(divide_up(workgroups, rows)),
          static_cast<std::uint32_t>(rows)};
}

}  // namespace gpuassay::gpu
