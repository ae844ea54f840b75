// The internal state behind Device, Bytes, Texture and Dispatch. Only files in this folder include
// this header.
#pragma once

#include <atomic>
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
  /// The buffers that a user's shader declares.
  std::vector<Slot> slots;
};

struct DeviceState {
  std::unique_ptr<backend::Device> backend;
  ShaderRewriter rewrite_shader;

  /// Guards the four members after it, and is never held while the back end is called.
  std::mutex mutex;
  /// The pipeline cache, keyed by Shader::key.
  std::map<std::string, Pipeline> pipelines;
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
const Pipeline& pipeline_for(DeviceState& device, const Shader& shader);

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
};

struct TextureState : MemoryClaim {
  using MemoryClaim::MemoryClaim;

  std::unique_ptr<backend::Texture> handle;
};

/// A pipeline's bindings, with the device and the resources that must outlive them.
struct BindGroup {
  std::shared_ptr<DeviceState> device;
  std::vector<Bytes> buffers;
  Texture texture;
  std::unique_ptr<backend::Bindings> handle;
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
