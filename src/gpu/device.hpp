// A device, as the rest of gpuassay uses it. Nothing here depends on the WebGPU runtime, which is
// reached through backend.hpp.
//
// The calls that say so wait for the device. All others return at once, and a mistake that only the
// runtime can see may then be thrown by the next call that waits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/sizes.hpp"
#include "gpu/backend.hpp"
#include "gpu/commands.hpp"
#include "gpu/shader.hpp"
#include "gpuassay/context.hpp"

namespace gpuassay::gpu {

struct DeviceState;

/// Outputs are filled with this word before a run that is checked, so that an unwritten word shows.
inline constexpr std::uint32_t poison = 0xdeadbeef;

/// Narrows a count to the 32-bit word that a shader takes as a parameter.
constexpr std::uint32_t word(std::uint64_t count) { return static_cast<std::uint32_t>(count); }

/// Whether two runs of bytes, neither of them empty, lie in the same buffer.
bool share_a_buffer(const Bytes& a, const Bytes& b);

/// Whether `bytes` starts on a 4-byte boundary, and ends on one or at the end of its buffer's
/// elements. Device::write needs that.
bool is_writable(const Bytes& bytes);

/// Why work that needs `feature` is skipped on a device without it.
std::string lack_of(Feature feature);

/// A feature that a device has been seen to compute wrongly, and that the library can avoid.
enum class Defect { single_pass_scan, subgroups };

/// An open device. Copies of a Device share the same device.
class Device {
 public:
  /// Opens the adapter, and waits for it.
  explicit Device(const ContextOptions& options = {});
  Device(std::unique_ptr<backend::Device> backend, ShaderRewriter rewrite_shader);

  const AdapterInfo& adapter() const;
  const MatrixUnits& matrix_units() const;
  /// Whether one thread can use the device while another is in `precompile`.
  bool compiles_beside_other_calls() const;
  /// The most time that the runtime usually adds to submitting this many commands and waiting.
  double runtime_delay_ns(std::size_t commands) const;

  void note_defect(Defect defect) const;
  bool has_defect(Defect defect) const;
  /// Keeps a figure that was costly to find, such as a kernel's time, for as long as the device.
  void remember(const std::string& key, double figure) const;
  std::optional<double> recall(const std::string& key) const;

  /// Returns a storage buffer filled with zeros, which can also be copied to and from.
  Bytes allocate(std::uint64_t count, std::uint64_t item_size = 1) const;
  /// Like `allocate`, for a buffer that a dispatch may also take its grid from.
  Bytes allocate_indirect(std::uint64_t bytes) const;
  /// A uniform buffer that holds `words`. A shader may also bind it as storage, to change them.
  Bytes uniform(std::span<const std::uint32_t> words) const;
  /// Wraps the whole of a buffer that the application owns. It does not count toward peak_bytes.
  Bytes adopt_buffer(WGPUBuffer buffer) const;
  /// A texture that holds a copy of `rows`. See TextureOptions::row_bytes.
  Texture make_texture(const TextureOptions& options, const Bytes& rows) const;
  Sampler make_sampler(const SamplerOptions& options) const;
  /// The most bytes that this device's buffers and textures have held at one time.
  std::uint64_t peak_bytes() const;

  /// The write takes effect before whatever is submitted next. See is_writable.
  void write(const Bytes& to, std::span<const std::byte> from) const;
  /// Waits for all submitted work, then copies to the host.
  void read(const Bytes& from, std::span<std::byte> to) const;

  template <class T>
  Bytes upload(const std::vector<T>& values) const {
    Bytes bytes = allocate(values.size(), sizeof(T));
    write(bytes, std::as_bytes(std::span(values)));
    return bytes;
  }

  /// Waits, as `read` does.
  template <class T = std::uint32_t>
  std::vector<T> download(const Bytes& bytes) const {
    std::vector<T> values(base::host_size(bytes.size / sizeof(T)));
    read(bytes, std::as_writable_bytes(std::span(values)));
    return values;
  }

  /// Compiles the shaders in parallel into the pipeline cache, and waits for them. `on_compiled` is
  /// called after each shader, from one thread at a time. A shader that does not compile is left
  /// out of the cache, and throws when it is used.
  void precompile(
      std::span<const Shader> shaders, const std::function<void()>& on_compiled = [] {}) const;
  /// Has the runtime start on the shaders, so that a later `precompile` or first use waits less.
  /// Returns false if the runtime cannot do that.
  bool compile_ahead(std::span<const Shader> shaders) const;
  /// Whether the shader is in the pipeline cache.
  bool has_compiled(const Shader& shader) const;
  /// A hash of the WGSL that was compiled for `shader`.
  ///
  /// If the shader is not in the cache, this call and the `prepare` calls compile it and wait.
  std::uint64_t source_hash(const Shader& shader) const;

  /// Makes a dispatch of one of our own shaders. `parameters` are the uniform at binding 0, and
  /// `buffers` are storage from binding 1 on, where a default Bytes leaves a gap. The textures and
  /// samplers in `more` follow the buffers.
  Dispatch prepare(const Shader& shader, const std::vector<std::uint32_t>& parameters,
                   const std::vector<Bytes>& buffers, std::uint64_t workgroups,
                   const std::vector<Resource>& more = {}) const;
  /// Like `prepare`, with the parameters in a buffer from `uniform`.
  Dispatch prepare_with(const Shader& shader, const Bytes& parameters,
                        const std::vector<Bytes>& buffers, std::uint64_t workgroups,
                        const std::vector<Resource>& more = {}) const;
  /// Makes a dispatch of a user's shader, with one resource for each of its slots, in order.
  Dispatch prepare_user(const Shader& shader, const std::vector<Resource>& resources,
                        const Extent& workgroups) const;
  /// Returns a grid of at least `workgroups` workgroups. A count over the limit for one dimension
  /// is folded into two dimensions. See common.wgsl.
  Extent fold(std::uint64_t workgroups) const;
  /// Throws too_large for a workgroup past the limits, which wgpu-native does not always notice.
  void require_workgroup(const Extent& size, std::uint64_t memory_bytes = 0) const;

  void submit(const Commands& commands) const;
  /// Adds the commands to an application's own encoder.
  void record_into(WGPUCommandEncoder encoder, const Commands& commands) const;
  /// Waits for all submitted work.
  void wait() const;

  const std::shared_ptr<DeviceState>& state() const { return state_; }

 private:
  std::shared_ptr<DeviceState> state_;
};

}  // namespace gpuassay::gpu
