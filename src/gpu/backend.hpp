// What gpuassay needs from a WebGPU runtime. A back end implements this file, and a build links
// exactly one: gpu/wgpu/ for wgpu-native, or gpu/web/ for JavaScript's WebGPU.
//
// A wait can cost from 0.1 ms to 100 ms in a browser, so only these calls may wait: `open` and
// `list_adapters`, and a device's `compile`, `map` and `wait`.
//
// Every other call returns at once. If its work fails, the back end may throw the Error right
// there, or keep the Error and throw it from the next call that waits. Callers hold no lock while
// they wait. They have already checked sizes and limits, and that each object belongs to this
// device.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "gpu/matrices.hpp"
#include "gpu/user_code.hpp"
#include "gpuassay/adapter.hpp"
#include "gpuassay/interop.hpp"

namespace gpuassay::gpu {

using Extent = std::array<std::uint64_t, 3>;

namespace backend {

/// Something that a back end has made. Deleting it frees its memory, once the work that was
/// submitted with it is done.
struct Object {
  virtual ~Object() = default;
};

struct Buffer : Object {
  /// Equal for two objects that stand for the same memory, as when an application's buffer is
  /// adopted twice.
  const void* identity = this;
  std::uint64_t size = 0;
};
struct Texture : Object {
  TextureOptions options;
};
struct Sampler : Object {};
struct Pipeline : Object {};
/// A pipeline with all its resources.
struct Bindings : Object {};
/// Commands that are ready to be submitted, once.
struct Recording : Object {};

enum class Usage {
  /// Shaders may bind it as storage, and it can be copied to and from.
  storage,
  /// Like `storage`, and a dispatch may take its grid from it.
  indirect,
  /// Shaders may bind it as uniform or as storage, and a dispatch may take its grid from it.
  uniform,
  /// The host can map it for writing, and it can be copied from.
  upload,
  /// The host can map it for reading, and it can be copied to.
  download
};

/// The offset and the size are multiples of 4.
struct Range {
  const Buffer* buffer = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

struct Binding {
  std::uint32_t group = 0;
  std::uint32_t binding = 0;
  std::variant<Range, const Texture*, const Sampler*> resource;
};

struct Dispatch {
  const Bindings* bindings = nullptr;
  std::array<std::uint32_t, 3> workgroups{};
  /// If it has a buffer, its first three words take the place of `workgroups`.
  Range grid{};
};

struct Copy {
  Range from;
  Range to;
};

/// A copy between all of a texture and a buffer that holds its rows.
struct TexelCopy {
  Range rows;
  const Texture* texture = nullptr;
  bool to_texture = false;
};

/// Dispatches that follow each other share a compute pass.
using Command = std::variant<Dispatch, Copy, TexelCopy>;

struct PipelineSource {
  std::string name;
  /// Standard WGSL. The back end adapts the text if its runtime departs from the specification.
  std::string wgsl;
  std::string entry = "main";
  /// The values of override constants, by their keys.
  std::vector<std::pair<std::string, double>> constants{};
  /// The pipeline's layout. If not set, the layout is automatic and has one group.
  std::optional<std::vector<Slot>> slots{};
  /// What Device::start_compiling returned for this source, if it was called.
  std::shared_ptr<Object> started{};
};

using Compiled = std::variant<std::unique_ptr<Pipeline>, CompileError>;

/// The two timestamps around a compute pass, in the runtime's ticks.
using Timestamps = std::array<std::uint64_t, 2>;

/// What is known of an open device.
struct DeviceInfo {
  /// The adapter, with the features and limits that the device was opened with.
  AdapterInfo adapter;
  Extent max_workgroup_size{};
  std::uint64_t max_workgroup_threads = 0;
  MatrixUnits matrix_units{};
  double nanoseconds_per_tick = 1;
  /// The most time that the runtime usually adds to a wait: once, and for each command submitted.
  double delay_ns = 0;
  double delay_ns_per_command = 0;
  /// One thread can use the device while another is in `compile`.
  bool compiles_beside_other_calls = false;
  /// `start_compiling` has an effect.
  bool compiles_ahead = false;
};

/// An open device. Any thread may call it. Once the device is lost, calls throw device_lost.
class Device : public Object {
 public:
  virtual const DeviceInfo& info() const = 0;

  /// The buffer is zero, except that a uniform buffer begins with `initial`. Fails with
  /// out_of_memory.
  virtual std::unique_ptr<Buffer> create_buffer(std::uint64_t size, Usage usage,
                                                std::span<const std::byte> initial) = 0;
  /// Takes effect before whatever is submitted next. What was written must not pile up in memory
  /// when nothing is submitted.
  virtual void write(const Range& to, std::span<const std::byte> from) = 0;
  virtual std::unique_ptr<Texture> create_texture(const TextureOptions& options) = 0;
  virtual std::unique_ptr<Sampler> create_sampler(const SamplerOptions& options) = 0;
  /// Fails with invalid_argument if the bindings do not fit the pipeline.
  virtual std::unique_ptr<Bindings> bind(const Pipeline& pipeline,
                                         std::span<const Binding> bindings) = 0;
  /// If `timestamps` is not null, it is a download buffer that gets the Timestamps around the
  /// commands, which must then all be dispatches.
  virtual std::unique_ptr<Recording> record(std::span<const Command> commands,
                                            const Buffer* timestamps) = 0;
  virtual void submit(const Recording& recording) = 0;

  /// Lets the runtime's own threads start on a shader that `compile` will get later.
  virtual std::unique_ptr<Object> start_compiling(const PipelineSource& /*source*/) {
    return nullptr;
  }

  /// Compiles the shaders in parallel, and waits for them all. `on_compiled` is called after each
  /// shader, from one thread at a time.
  virtual std::vector<Compiled> compile(std::span<const PipelineSource> sources,
                                        const std::function<void()>& on_compiled) = 0;
  /// Waits until the device is done with an upload or download buffer, and maps it for `use`.
  virtual void map(const Range& range, const std::function<void(std::span<std::byte>)>& use) = 0;
  /// Waits for all submitted work.
  virtual void wait() = 0;

  /// Wraps a storage buffer that the application owns. The back end never destroys the buffer.
  virtual std::unique_ptr<Buffer> adopt_buffer(WGPUBuffer buffer) = 0;
  /// Adds the commands to an application's own encoder.
  virtual void record_into(WGPUCommandEncoder encoder, std::span<const Command> commands) = 0;
};

struct Runtime {
  /// With its version, such as "Firefox 153.0".
  std::string name;
  /// The operating system, as far as it is known.
  std::string system;
  /// The runtime's settings that gpuassay has changed. One that is turned off starts with "-".
  std::vector<std::string> toggles;
  /// What to try if there is no adapter.
  std::string advice;
  /// Workgroup memory starts as zeros, as WGSL requires.
  bool zeroes_workgroup_memory = true;
};

Runtime runtime();

std::vector<AdapterInfo> list_adapters();

/// Throws as choose_adapter does, or unsupported if the adapter cannot be opened.
std::unique_ptr<Device> open(const AdapterChoice& choice);

/// Wraps a device that the application owns. The back end never destroys the device.
std::unique_ptr<Device> adopt(WGPUAdapter adapter, WGPUDevice device);
Limits limits_of(WGPUAdapter adapter);

}  // namespace backend
}  // namespace gpuassay::gpu
