// The internal state behind Device, Bytes, Texture and Dispatch. Only files in this folder include
// this header.
#pragma once

#include <atomic>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "gpu/device.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::gpu {

struct Pipeline {
  std::uint64_t source_hash = 0;
  std::unique_ptr<backend::Pipeline> handle;
  /// Where its key is in DeviceState::evictable, if it is there.
  std::optional<std::list<std::string>::iterator> place{};
};

struct DeviceState {
  std::unique_ptr<backend::Device> backend;
  ShaderRewriter rewrite_shader;

  /// Guards the members up to the next blank line, and is never held while the back end is called.
  std::mutex mutex;
  /// The pipeline cache, keyed by Shader::key.
  std::map<std::string, std::shared_ptr<const Pipeline>> pipelines;
  /// The keys of the evictable pipelines in the cache, from the least recently used.
  std::list<std::string> evictable;
  /// The shaders that the runtime is compiling ahead of their use, by the same keys.
  std::map<std::string, backend::PipelineSource> started;
  std::set<Defect> defects;
  std::map<std::string, double> remembered;

  /// Set if work has been submitted since the device was last known to be idle.
  std::atomic<bool> may_be_busy = false;
  std::atomic<std::uint64_t> live_bytes = 0;
  std::atomic<std::uint64_t> peak_bytes = 0;
};

/// Returns the shader's pipeline, compiling it if it is not in the cache. Throws shader_compile.
std::shared_ptr<const Pipeline> pipeline_for(DeviceState& device, const Shader& shader);

/// Keeps a device open, and counts `size` bytes toward its memory use.
struct MemoryClaim {
  MemoryClaim(std::shared_ptr<DeviceState> owner, std::uint64_t bytes);
  MemoryClaim(const MemoryClaim&) = delete;
  MemoryClaim& operator=(const MemoryClaim&) = delete;
  ~MemoryClaim();

  std::shared_ptr<DeviceState> device;
  std::uint64_t size;
};

struct Allocation : MemoryClaim {
  using MemoryClaim::MemoryClaim;

  std::unique_ptr<backend::Buffer> handle;
  /// The size that was asked for, before it was rounded up to whole words.
  std::uint64_t asked_size = 0;
};

struct TextureState : MemoryClaim {
  using MemoryClaim::MemoryClaim;

  std::unique_ptr<backend::Texture> handle;
};

struct SamplerState {
  std::shared_ptr<DeviceState> device;
  std::unique_ptr<backend::Sampler> handle;
};

/// The back end's object for a texture or a sampler. Throws invalid_argument if it belongs to
/// another device.
template <class State>
const auto* handle_of(const std::shared_ptr<const State>& state, const DeviceState& device) {
  if (!state || state->device.get() != &device)
    throw Error(ErrorCode::invalid_argument, "a texture or a sampler belongs to another device");
  return state->handle.get();
}

/// A pipeline's bindings, with the device and the resources that must outlive them.
struct BindGroup {
  std::shared_ptr<DeviceState> device;
  std::shared_ptr<const Pipeline> pipeline;
  std::vector<Resource> resources{};
  std::unique_ptr<backend::Bindings> handle{};
};

/// `initial` fills the start of the buffer. The buffer's size is rounded up to whole words.
Bytes create_buffer(const std::shared_ptr<DeviceState>& device, std::uint64_t size,
                    backend::Usage usage, std::span<const std::byte> initial = {});

/// Converts `bytes` to a range for the back end, rounded up to whole words. Throws invalid_argument
/// if `bytes` has no buffer, or its buffer belongs to another device.
backend::Range range_of(const Bytes& bytes, const DeviceState& device);

/// Converts `commands` for the back end. Throws invalid_argument for a dispatch or a buffer from
/// another device, and for a copy whose sizes differ or are not whole words.
std::vector<backend::Command> backend_commands(const Commands& commands, const DeviceState& device);

}  // namespace gpuassay::gpu
