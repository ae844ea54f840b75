#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gpu/commands.hpp"
#include "gpu/shader.hpp"
#include "gpuassay/context.hpp"

namespace gpuassay::gpu {

struct DeviceState;
struct TextureState;

using Extent = std::array<std::uint64_t, 3>;

/// From make_texture.
using Texture = std::shared_ptr<const TextureState>;

/// What outputs are filled with before a checked dispatch, so that an unwritten word shows.
inline constexpr std::uint32_t poison = 0xdeadbeef;

constexpr std::uint64_t divide_up(std::uint64_t count, std::uint64_t step) {
  return (count + step - 1) / step;
}

/// A count as a shader's parameter.
constexpr std::uint32_t word(std::uint64_t count) { return static_cast<std::uint32_t>(count); }

/// Whether two runs of bytes, neither of them empty, lie in the same buffer.
bool share_a_buffer(const Bytes& a, const Bytes& b);

/// The adapter that `choice` means. Throws invalid_argument for a name or index that matches no
/// adapter or several, unsupported for one that cannot run compute, and otherwise no_adapter.
const AdapterInfo& choose_adapter(std::span<const AdapterInfo> adapters,
                                  const AdapterChoice& choice);

/// The WebGPU implementation and its version.
std::string runtime_version();

/// An open device. Copies share it.
class Device {
 public:
  explicit Device(const ContextOptions& options = {});

  explicit Device(std::shared_ptr<DeviceState> state) : state_(std::move(state)) {}

  const AdapterInfo& adapter() const;

  /// Zeroed storage that can also be copied to and from.
  Bytes allocate(std::uint64_t count, std::uint64_t item_size = 1) const;
  /// Takes effect before whatever is submitted next. It starts on a word boundary, and ends on one
  /// or at the end of the allocation.
  void write(const Bytes& to, std::span<const std::byte> from) const;
  /// Waits for all submitted work.
  void read(const Bytes& from, std::span<std::byte> to) const;
  /// The most bytes that this device's buffers and textures have held at one time.
  std::uint64_t peak_bytes() const;

  template <class T>
  Bytes upload(const std::vector<T>& values) const {
    Bytes bytes = allocate(values.size(), sizeof(T));
    write(bytes, std::as_bytes(std::span(values)));
    return bytes;
  }

  template <class T = std::uint32_t>
  std::vector<T> download(const Bytes& bytes) const {
    std::vector<T> values(bytes.size / sizeof(T));
    read(bytes, std::as_writable_bytes(std::span(values)));
    return values;
  }

  /// Compiles into the pipeline cache on all cores, calling `on_compiled` from one thread at a
  /// time. A shader that fails is left out, and throws when it is used.
  void precompile(std::span<const Shader> shaders, const std::function<void()>& on_compiled) const;
  /// A hash of the WGSL that was compiled for `shader`.
  std::uint64_t source_hash(const Shader& shader) const;

  /// Binds `parameters` as the uniform at binding 0 and `buffers` as storage from binding 1 on, and
  /// folds `workgroups` into two dimensions if one is too short (see common.wgsl). A texture, and
  /// then its sampler, follow the buffers.
  Dispatch prepare(const Shader& shader, const std::vector<std::uint32_t>& parameters,
                   const std::vector<Bytes>& buffers, std::uint64_t workgroups,
                   const Texture& texture = {}) const;

  /// For user code: one buffer for each slot that it declares, in order.
  Dispatch prepare_user(const Shader& shader, const std::vector<Bytes>& buffers,
                        const Extent& workgroups) const;
  Bytes uniform(std::span<const std::uint32_t> words) const;
  Extent fold(std::uint64_t workgroups) const;
  /// Throws too_large for a workgroup past the limits, which wgpu-native does not always notice.
  void require_workgroup(const Extent& size, std::uint64_t memory_bytes = 0) const;

  /// Returns without waiting.
  void submit(const Commands& commands) const;
  /// Waits for all submitted work.
  void wait() const;

  const std::shared_ptr<DeviceState>& state() const { return state_; }

 private:
  std::shared_ptr<DeviceState> state_;
};

}  // namespace gpuassay::gpu
