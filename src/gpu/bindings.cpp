// Binding buffers to a pipeline, which makes a dispatch.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "gpu/state.hpp"

namespace gpuassay::gpu {
namespace {

/// Throws unless the device can bind `bytes`.
backend::Range bindable_range(const DeviceState& device, const Bytes& bytes) {
  const Limits& limits = device.backend->info().adapter.limits;
  if (bytes.size > limits.storage_binding_bytes) {
    throw Error(ErrorCode::too_large,
                fmt::format("{} bytes are over this device's binding limit of {}", bytes.size,
                            limits.storage_binding_bytes));
  }
  if (bytes.offset % limits.storage_offset_alignment != 0) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("a slice starts at byte {}, but this device needs a multiple of {}",
                            bytes.offset, limits.storage_offset_alignment));
  }
  // wgpu-native aborts on a binding of no bytes.
  if (bytes.size == 0) throw Error(ErrorCode::invalid_argument, "an empty buffer cannot be bound");
  return range_of(bytes, device);
}

/// `group` must own every resource that `bindings` point to, which keeps those resources alive.
Dispatch dispatch_of(BindGroup group, const std::vector<backend::Binding>& bindings,
                     const Extent& workgroups) {
  group.handle = group.device->backend->bind(*group.pipeline->handle, bindings);
  return {std::make_shared<const BindGroup>(std::move(group)), word(workgroups[0]),
          word(workgroups[1]), word(workgroups[2])};
}

}  // namespace

Extent Device::fold(std::uint64_t workgroups) const {
  const std::uint64_t side = adapter().limits.workgroups_per_dimension;
  // group_index() is a u32, and folding adds less than one extra workgroup per row.
  const std::uint64_t limit = std::min<std::uint64_t>(side * side, 0xffff0000);
  if (workgroups > limit) {
    throw Error(ErrorCode::too_large,
                fmt::format("{} workgroups are over this device's limit of {}", workgroups, limit));
  }
  const std::uint64_t rows = std::max<std::uint64_t>(1, base::divide_up(workgroups, side));
  return {base::divide_up(workgroups, rows), rows, 1};
}

void Device::require_workgroup(const Extent& size, std::uint64_t memory_bytes) const {
  const backend::DeviceInfo& info = state_->backend->info();
  if (!std::ranges::equal(size, info.max_workgroup_size, std::less_equal()) ||
      size[0] * size[1] * size[2] > info.max_workgroup_threads) {
    throw Error(ErrorCode::too_large,
                fmt::format("a workgroup size of {} is over this device's limit of {} threads, "
                            "within {}",
                            fmt::join(size, "×"), info.max_workgroup_threads,
                            fmt::join(info.max_workgroup_size, "×")));
  }
  if (const std::uint64_t limit = adapter().limits.workgroup_storage_bytes; memory_bytes > limit) {
    throw Error(ErrorCode::too_large,
                fmt::format("{} bytes of workgroup memory are over this device's limit of {}",
                            memory_bytes, limit));
  }
}

Dispatch Device::prepare(const Shader& shader, const std::vector<std::uint32_t>& parameters,
                         const std::vector<Bytes>& buffers, std::uint64_t workgroups,
                         const Texture& texture) const {
  return prepare_with(shader, parameters.empty() ? Bytes() : uniform(parameters), buffers,
                      workgroups, texture);
}

Dispatch Device::prepare_with(const Shader& shader, const Bytes& parameters,
                              const std::vector<Bytes>& buffers, std::uint64_t workgroups,
                              const Texture& texture) const {
  const Extent grid = fold(workgroups);
  BindGroup group{state_, pipeline_for(*state_, shader), buffers, texture};
  std::vector<backend::Binding> bindings;
  for (std::uint32_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].allocation || buffers[i].size > 0)
      bindings.push_back({0, i + 1, bindable_range(*state_, buffers[i])});
  }
  if (texture) {
    if (texture->device != state_)
      throw Error(ErrorCode::invalid_argument, "a texture belongs to another device");
    bindings.push_back({0, word(buffers.size() + 1), texture->handle.get()});
  }
  if (parameters.size > 0) {
    group.buffers.push_back(parameters);
    bindings.push_back({0, 0, bindable_range(*state_, parameters)});
  }
  return dispatch_of(std::move(group), bindings, grid);
}

Dispatch Device::prepare_user(const Shader& shader, const std::vector<Bytes>& buffers,
                              const Extent& workgroups) const {
  const std::uint64_t side = adapter().limits.workgroups_per_dimension;
  if (std::ranges::max(workgroups) > side) {
    throw Error(ErrorCode::too_large,
                fmt::format("{} workgroups are over this device's limit of {} in each dimension",
                            fmt::join(workgroups, "×"), side));
  }
  const std::shared_ptr<const Pipeline> pipeline = pipeline_for(*state_, shader);
  std::vector<backend::Binding> bindings;
  for (std::size_t i = 0; i < pipeline->slots.size(); ++i) {
    const Slot& slot = pipeline->slots[i];
    bindings.push_back({slot.group, slot.binding, bindable_range(*state_, buffers.at(i))});
  }
  return dispatch_of({state_, pipeline, buffers}, bindings, workgroups);
}

}  // namespace gpuassay::gpu
