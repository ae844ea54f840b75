#include "gpuassay/raw_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "primitives/call.hpp"

namespace gpuassay {
namespace {

using gpu::Slot;

/// WebGPU's default limit. It also bounds the copy that is made of a uniform binding.
constexpr std::uint64_t max_uniform_bytes = 65536;

const gpu::Bytes* buffer_of(const Binding& binding) {
  return std::get_if<gpu::Bytes>(&binding.content());
}

void require_matching_names(const primitives::Call& call, const RawKernelOptions& options,
                            const gpu::Declarations& declared, const Bindings& bindings) {
  call.require(declared.functions.contains(options.entry),
               "the shader has no function named " + options.entry);
  for (const auto& [name, value] : options.overrides)
    call.require(declared.overrides.contains(name), "the shader has no override named " + name);
  for (const auto& [name, binding] : bindings) {
    call.require(std::ranges::count(declared.slots, name, &Slot::name) > 0,
                 "the shader has no binding named " + name);
  }
  for (const Slot& slot : declared.slots) {
    call.require(slot.kind != Slot::Kind::other, slot.name + " must be a buffer");
    call.require(bindings.contains(slot.name), "nothing is bound to " + slot.name);
  }
}

/// Returns the buffer for a slot that the shader only reads.
gpu::Bytes bind_input(primitives::Call& call, const Slot& slot, const Binding& binding) {
  const gpu::Bytes* const buffer = buffer_of(binding);
  std::vector<std::uint32_t> words;
  if (buffer == nullptr) {
    const auto& bytes = std::get<std::vector<std::byte>>(binding.content());
    call.require(!bytes.empty(), "the value for " + slot.name + " is empty");
    words.resize(base::host_size(base::divide_up(bytes.size(), 4)));
    std::memcpy(words.data(), bytes.data(), bytes.size());
  } else {
    call.input(slot.name, *buffer, {}, 1);
  }
  if (slot.kind == Slot::Kind::read)
    return buffer != nullptr ? call.from_zero(*buffer) : call.device().upload(words);

  const std::uint64_t size = buffer != nullptr ? buffer->size : words.size() * 4;
  call.require(size > 0 && size <= max_uniform_bytes,
               fmt::format("the uniform {} has {} bytes, and must have from 1 to {}", slot.name,
                           size, max_uniform_bytes));
  words.resize(base::host_size(base::divide_up(size, 4)));
  gpu::Bytes uniform = call.uniform(words);
  if (buffer != nullptr) call.copy(*buffer, uniform.slice(0, size));
  return uniform;
}

gpu::Dispatch prepare_raw(primitives::Call& call, const RawKernelOptions& options,
                          const Bindings& bindings, const gpu::Extent& workgroups) {
  const gpu::Declarations declared = gpu::declarations_of(options.source);
  require_matching_names(call, options, declared, bindings);
  std::vector<gpu::Bytes> buffers(declared.slots.size());
  // A Call checks all inputs before any output.
  for (const bool written : {false, true}) {
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      const Slot& slot = declared.slots[i];
      if (written != (slot.kind == Slot::Kind::read_write)) continue;
      const Binding& binding = bindings.at(slot.name);
      const gpu::Bytes* const buffer = buffer_of(binding);
      call.require(buffer == nullptr || (buffer->offset % 4 == 0 && buffer->size % 4 == 0),
                   slot.name + " must be whole 4-byte words");
      call.require(buffer != nullptr || !written,
                   slot.name + " is read_write, so it needs a buffer and not a value");
      buffers[i] =
          written ? call.from_zero(call.separate_output(slot.name, *buffer, buffer->size / 4, true))
                  : bind_input(call, slot, binding);
    }
  }
  const gpu::Shader shader{.label = "raw-kernel",
                           .user = {{"source", options.source, options.entry, options.overrides}},
                           .evictable = true};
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
