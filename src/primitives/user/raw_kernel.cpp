#include "gpuassay/raw_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "gpu/user_slots.hpp"
#include "primitives/call.hpp"

namespace gpuassay {
namespace {

using gpu::Slot;

/// WebGPU's default limit. It also bounds the copy that is made of a uniform binding.
constexpr std::uint64_t max_uniform_bytes = 65536;

const gpu::Bytes* buffer_of(const Binding& binding) {
  return std::get_if<gpu::Bytes>(&binding.content());
}

/// A shader, and the name of the variable in each of its slots.
struct RawShader {
  gpu::UserCode code;
  std::vector<std::string> names{};
};

RawShader read_raw_shader(const primitives::Call& call, const RawKernelOptions& options,
                          const Bindings& bindings) {
  using Kind = reflect::Declaration::Kind;
  const reflect::Module module(reflect::Source::of({"source", options.source}));
  reflect::Constants constants(module);
  RawShader shader{gpu::UserCode::of(module.source())};
  shader.code.entry = options.entry;
  const auto declared = [&](const std::string& name, Kind kind, const char* what) {
    const reflect::Declaration* const found = module.find(name, kind);
    call.require(found != nullptr, fmt::format("the shader has no {} named {}", what, name));
    return found;
  };
  const reflect::Uses uses = uses_of(module, *declared(options.entry, Kind::function, "function"));
  for (const auto& [name, value] : options.overrides) {
    shader.code.constants.emplace_back(
        key_of_override(constants, *declared(name, Kind::override_constant, "override")), value);
  }
  for (const auto& binding : bindings) declared(binding.first, Kind::variable, "binding");
  for (const reflect::BoundVariable& variable : bound_variables(constants, uses)) {
    const std::string& name = shader.names.emplace_back(variable.declared->name);
    call.require(!variable.declared->space.empty(), name + " must be a buffer");
    call.require(bindings.contains(name), "nothing is bound to " + name);
    shader.code.slots.push_back(gpu::slot_of(module, variable));
  }
  return shader;
}

/// Returns the buffer for a slot that the shader only reads.
gpu::Bytes bind_input(primitives::Call& call, const Slot& slot, const std::string& name,
                      const Binding& binding) {
  const gpu::Bytes* const buffer = buffer_of(binding);
  std::vector<std::uint32_t> words;
  if (buffer == nullptr) {
    const auto& bytes = std::get<std::vector<std::byte>>(binding.content());
    call.require(!bytes.empty(), "the value for " + name + " is empty");
    words.resize(base::host_size(base::divide_up(bytes.size(), 4)));
    std::memcpy(words.data(), bytes.data(), bytes.size());
  } else {
    call.input(name, *buffer, {}, 1);
  }
  if (slot.kind == Slot::Kind::storage)
    return buffer != nullptr ? call.from_zero(*buffer) : call.device().upload(words);

  const std::uint64_t size = buffer != nullptr ? buffer->size : words.size() * 4;
  call.require(size > 0 && size <= max_uniform_bytes,
               fmt::format("the uniform {} has {} bytes, and must have from 1 to {}", name, size,
                           max_uniform_bytes));
  words.resize(base::host_size(base::divide_up(size, 4)));
  gpu::Bytes uniform = call.uniform(words);
  if (buffer != nullptr) call.copy(*buffer, uniform.slice(0, size));
  return uniform;
}

gpu::Dispatch prepare_raw(primitives::Call& call, const RawKernelOptions& options,
                          const Bindings& bindings, const gpu::Extent& workgroups) {
  const auto [code, names] = read_raw_shader(call, options, bindings);
  std::vector<gpu::Resource> buffers(names.size());
  // A Call checks all inputs before any output.
  for (const bool written : {false, true}) {
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      const Slot& slot = code.slots[i];
      const std::string& name = names[i];
      if (written != (slot.access == Slot::Access::read_write)) continue;
      const Binding& binding = bindings.at(name);
      const gpu::Bytes* const buffer = buffer_of(binding);
      call.require(buffer == nullptr || (buffer->offset % 4 == 0 && buffer->size % 4 == 0),
                   name + " must be whole 4-byte words");
      call.require(buffer != nullptr || !written,
                   name + " is read_write, so it needs a buffer and not a value");
      buffers[i] = written
                       ? call.from_zero(call.separate_output(name, *buffer, buffer->size / 4, true))
                       : bind_input(call, slot, name, binding);
    }
  }
  const gpu::Shader shader{.label = "raw-kernel", .user = code, .evictable = true};
  return call.device().prepare_user(shader, buffers, workgroups);
}

}  // namespace

void RawKernel::dispatch(Target target, const Bindings& bindings, Workgroups workgroups) const {
  primitives::Call call(target, "RawKernel");
  gpu::Dispatch dispatch =
      prepare_raw(call, options_, bindings, {workgroups.x, workgroups.y, workgroups.z});
  call.commands.emplace_back(std::move(dispatch));
  call.finish();
}

void RawKernel::dispatch_indirect(Target target, const Bindings& bindings,
                                  const IndirectWorkgroups& workgroups) const {
  primitives::Call call(target, "RawKernel");
  call.require(!workgroups.counts.empty() && workgroups.counts.size() <= 3,
               "the counts of workgroups must be one to three numbers");
  call.require(workgroups.per_workgroup > 0, "per_workgroup must be greater than zero");
  const gpu::Bytes grid = call.grid(workgroups.counts.bytes(), workgroups.per_workgroup);
  gpu::Dispatch dispatch = prepare_raw(call, options_, bindings, {});
  dispatch.grid = grid;
  call.commands.emplace_back(std::move(dispatch));
  call.finish();
}

}  // namespace gpuassay
