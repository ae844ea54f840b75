// The back end for JavaScript's WebGPU, in browsers and in Node. Each call is passed on to the
// method of the same name in web/src/core/backend.ts.
//
// JavaScript reports mistakes late, so most errors are thrown by the next call that waits.
#pragma once

#include "base/web/host.hpp"
#include "gpu/backend.hpp"
#include "gpu/web/handles.hpp"

namespace gpuassay::gpu::web {

using base::host::Value;

/// Owns an entry in the host's table.
class Owned {
 public:
  explicit Owned(const Value& number) : handle(number.get<Handle>()) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { base::host::call("release", handle); }

  const Handle handle;
};

/// One of the objects of backend.hpp.
template <class Interface>
struct Held : Interface, Owned {
  using Owned::Owned;
};

template <class Interface>
Handle handle_of(const Interface* object) {
  return static_cast<const Held<Interface>*>(object)->handle;
}

class Device final : public backend::Device {
 public:
  /// `opened` holds the device's handle and its description.
  explicit Device(const Value& opened);

  const backend::DeviceInfo& info() const override { return info_; }

  std::unique_ptr<backend::Buffer> create_buffer(std::uint64_t size, backend::Usage usage,
                                                 std::span<const std::byte> initial) override;
  void write(const backend::Range& to, std::span<const std::byte> from) override;
  std::unique_ptr<backend::Texture> create_texture(const TextureOptions& options) override;
  std::unique_ptr<backend::Sampler> create_sampler(const SamplerOptions& options) override;
  std::unique_ptr<backend::Bindings> bind(const backend::Pipeline& pipeline,
                                          std::span<const backend::Binding> bindings) override;
  std::unique_ptr<backend::Recording> record(std::span<const backend::Command> commands,
                                             const backend::Buffer* timestamps) override;
  void submit(const backend::Recording& recording) override;

  std::unique_ptr<backend::Object> start_compiling(const backend::PipelineSource& source) override;
  std::vector<backend::Compiled> compile(std::span<const backend::PipelineSource> sources,
                                         const std::function<void()>& on_compiled) override;
  void map(const backend::Range& range,
           const std::function<void(std::span<std::byte>)>& use) override;
  void wait() override;

  std::unique_ptr<backend::Buffer> adopt_buffer(WGPUBuffer buffer) override;
  void record_into(WGPUCommandEncoder encoder, std::span<const backend::Command> commands) override;

 private:
  /// These call the host with this device's handle added to the arguments.
  Value call(const char* method, Value arguments) const;
  Value wait_for(const char* method, Value arguments) const;

  Owned device_;
  backend::DeviceInfo info_;
};

/// Reads the host's description of an adapter.
AdapterInfo adapter_from(const Value& description);

}  // namespace gpuassay::gpu::web
