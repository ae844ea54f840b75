// Compiling shaders, and the pipeline cache.
#include "base/parallel.hpp"
#include "gpu/state.hpp"

namespace gpuassay::gpu {
namespace {

/// A pipeline takes about 130 KB. batch.hpp states this limit.
constexpr std::size_t max_evictable_pipelines = 256;

backend::PipelineSource source_of(DeviceState& device, const Shader& shader,
                                  const std::string& key) {
  if (const std::scoped_lock lock(device.mutex); auto started = device.started.extract(key))
    return std::move(started.mapped());
  backend::PipelineSource source{shader.name(), shader.render()};
  if (device.rewrite_shader)
    source.wgsl = device.rewrite_shader(source.name, std::move(source.wgsl));
  if (!shader.user) return source;
  source.entry = shader.user->entry;
  source.constants = shader.user->constants;
  source.slots = shader.user->slots;
  return source;
}

std::shared_ptr<const Pipeline> find_cached(DeviceState& device, const std::string& key) {
  const std::scoped_lock lock(device.mutex);
  const auto found = device.pipelines.find(key);
  if (found == device.pipelines.end()) return nullptr;
  if (const auto place = found->second->place)
    device.evictable.splice(device.evictable.end(), device.evictable, *place);
  return found->second;
}

/// If another thread has cached the same shader meanwhile, that thread's pipeline is kept.
std::shared_ptr<const Pipeline> add_to_cache(DeviceState& device, const Shader& shader,
                                             const backend::PipelineSource& source,
                                             std::unique_ptr<backend::Pipeline> handle) {
  const std::string key = shader.key();
  const auto pipeline =
      std::make_shared<Pipeline>(Pipeline{hash_text(source.wgsl), std::move(handle)});
  // Declared before the lock, because freeing a pipeline calls the back end.
  std::shared_ptr<const Pipeline> evicted;
  const std::scoped_lock lock(device.mutex);
  const auto [entry, added] = device.pipelines.try_emplace(key, pipeline);
  if (!added || !shader.evictable) return entry->second;
  pipeline->place = device.evictable.insert(device.evictable.end(), key);
  if (device.evictable.size() > max_evictable_pipelines) {
    evicted = std::move(device.pipelines.extract(device.evictable.front()).mapped());
    device.evictable.pop_front();
  }
  return pipeline;
}

}  // namespace

std::shared_ptr<const Pipeline> pipeline_for(DeviceState& device, const Shader& shader) {
  const std::string key = shader.key();
  if (auto pipeline = find_cached(device, key)) return pipeline;
  const backend::PipelineSource source = source_of(device, shader, key);
  backend::Compiled compiled = std::move(device.backend->compile({&source, 1}, [] {}).front());
  if (auto* const error = std::get_if<CompileError>(&compiled)) {
    std::string message = "shader " + source.name + ": " + error->message;
    if (shader.user) {
      const reflect::Source written = shader.user->source();
      message = error->position ? written.locate(*error->position, error->cause)
                                : written.file->name + ": " + error->message;
    }
    throw Error(ErrorCode::shader_compile, message);
  }
  return add_to_cache(device, shader, source, std::get<0>(std::move(compiled)));
}

void Device::precompile(std::span<const Shader> shaders,
                        const std::function<void()>& on_compiled) const {
  std::set<std::string> seen;
  std::vector<std::pair<std::string, const Shader*>> missing;
  for (const Shader& shader : shaders) {
    std::string key = shader.key();
    if (find_cached(*state_, key) == nullptr && seen.insert(key).second)
      missing.emplace_back(std::move(key), &shader);
  }
  if (missing.empty()) return;
  std::vector<backend::PipelineSource> sources(missing.size());
  base::parallel_for(missing.size(), [&](std::size_t i) {
    sources[i] = source_of(*state_, *missing[i].second, missing[i].first);
  });
  std::vector<backend::Compiled> compiled = state_->backend->compile(sources, on_compiled);
  for (std::size_t i = 0; i < missing.size(); ++i) {
    if (auto* const handle = std::get_if<0>(&compiled[i]))
      add_to_cache(*state_, *missing[i].second, sources[i], std::move(*handle));
  }
}

bool Device::compile_ahead(std::span<const Shader> shaders) const {
  if (!state_->backend->info().compiles_ahead) return false;
  for (const Shader& shader : shaders) {
    const std::string key = shader.key();
    if (find_cached(*state_, key) != nullptr) continue;
    backend::PipelineSource source = source_of(*state_, shader, key);
    if (!source.started) source.started = state_->backend->start_compiling(source);
    const std::scoped_lock lock(state_->mutex);
    state_->started.emplace(key, std::move(source));
  }
  return true;
}

bool Device::has_compiled(const Shader& shader) const {
  return find_cached(*state_, shader.key()) != nullptr;
}

std::uint64_t Device::source_hash(const Shader& shader) const {
  return pipeline_for(*state_, shader)->source_hash;
}

}  // namespace gpuassay::gpu
