// The real back end behind a wrapper, in which a test plants faults that no shader can make.
#pragma once

#include <map>

#include "gpu/backend.hpp"
#include "primitives/engine.hpp"

namespace gpuassay::test {

namespace backend = gpu::backend;

/// Passes every call on. A test overrides some of them.
class WrappedBackend : public backend::Device {
 public:
  /// The wrappers are not made for several threads.
  WrappedBackend() { info_.compiles_beside_other_calls = false; }

  const backend::DeviceInfo& info() const override { return info_; }

  std::unique_ptr<backend::Buffer> create_buffer(std::uint64_t size, backend::Usage usage,
                                                 std::span<const std::byte> initial) override {
    return real_->create_buffer(size, usage, initial);
  }
  void write(const backend::Range& to, std::span<const std::byte> from) override {
    real_->write(to, from);
  }
  std::unique_ptr<backend::Texture> create_texture(const gpu::TextureOptions& options) override {
    return real_->create_texture(options);
  }
  std::unique_ptr<backend::Sampler> create_sampler(const gpu::SamplerOptions& options) override {
    return real_->create_sampler(options);
  }
  std::unique_ptr<backend::Bindings> bind(const backend::Pipeline& pipeline,
                                          std::span<const backend::Binding> bindings) override {
    auto bound = real_->bind(pipeline, bindings);
    names_[bound.get()] = shader_of(pipeline);
    return bound;
  }
  std::unique_ptr<backend::Recording> record(std::span<const backend::Command> commands,
                                             const backend::Buffer* timestamps) override {
    return real_->record(commands, timestamps);
  }
  void submit(const backend::Recording& recording) override { real_->submit(recording); }

  std::vector<backend::Compiled> compile(std::span<const backend::PipelineSource> sources,
                                         const std::function<void()>& on_compiled) override {
    std::vector<backend::Compiled> compiled = real_->compile(sources, on_compiled);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (const auto* pipeline = std::get_if<0>(&compiled[i]))
        names_[pipeline->get()] = sources[i].name;
    }
    return compiled;
  }
  void map(const backend::Range& range,
           const std::function<void(std::span<std::byte>)>& use) override {
    real_->map(range, use);
  }
  void wait() override { real_->wait(); }

  std::unique_ptr<backend::Buffer> adopt_buffer(WGPUBuffer buffer) override {
    return real_->adopt_buffer(buffer);
  }
  void record_into(WGPUCommandEncoder encoder,
                   std::span<const backend::Command> commands) override {
    real_->record_into(encoder, commands);
  }

 protected:
  /// The name of the shader behind a pipeline or its bindings.
  const std::string& shader_of(const backend::Object& object) const { return names_.at(&object); }

 private:
  std::unique_ptr<backend::Device> real_ = backend::open({});
  backend::DeviceInfo info_ = real_->info();
  std::map<const backend::Object*, std::string> names_;
};

inline Context context_on(std::unique_ptr<backend::Device> device, ShaderRewriter rewriter = {}) {
  return Context(
      std::make_shared<primitives::Engine>(gpu::Device(std::move(device), std::move(rewriter))));
}

/// A runtime that leaves out some of the commands of a recording.
class DroppingBackend : public WrappedBackend {
 public:
  /// `shader` is empty for a copy. `repeat` is set if the recording has the same dispatch, or a
  /// copy of the same bytes, further up.
  using Filter = std::function<bool(const std::string& shader, bool repeat)>;

  explicit DroppingBackend(Filter drops) : drops_(std::move(drops)) {}

  std::unique_ptr<backend::Recording> record(std::span<const backend::Command> commands,
                                             const backend::Buffer* timestamps) override {
    std::vector<backend::Command> kept;
    std::map<const void*, int> seen;
    for (const backend::Command& command : commands) {
      const auto* dispatch = std::get_if<backend::Dispatch>(&command);
      const auto* copy = std::get_if<backend::Copy>(&command);
      const bool drop = dispatch != nullptr
                            ? drops_(shader_of(*dispatch->bindings), seen[dispatch->bindings]++ > 0)
                            : copy != nullptr && drops_("", seen[copy->from.buffer]++ > 0);
      if (!drop) kept.push_back(command);
    }
    return WrappedBackend::record(kept, timestamps);
  }

 private:
  Filter drops_;
};

/// A device that runs only the first of a benchmark's repeated passes, but all of the witness that
/// watches them.
inline Context context_that_runs_one_pass() {
  return context_on(std::make_unique<DroppingBackend>(
      [](const std::string& shader, bool repeat) { return repeat && shader != "witness"; }));
}

}  // namespace gpuassay::test
