// Binding resources to a pipeline, which makes a dispatch.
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

/// Gathers the bindings of one dispatch.
class Binder {
 public:
  Binder(const std::shared_ptr<DeviceState>& device, const Shader& shader)
      : group_{device, pipeline_for(*device, shader)} {}

  void bind(std::uint32_t group, std::uint32_t binding, const Resource& resource) {
    const DeviceState& device = *group_.device;
    if (const auto* const bytes = std::get_if<Bytes>(&resource)) {
      bindings_.push_back({group, binding, bindable_range(device, *bytes)});
    } else if (const auto* const texture = std::get_if<Texture>(&resource)) {
      bindings_.push_back({group, binding, handle_of(*texture, device)});
    } else {
      bindings_.push_back({group, binding, handle_of(std::get<Sampler>(resource), device)});
    }
    group_.resources.push_back(resource);
  }

  Dispatch finish(const Extent& workgroups) {
    group_.handle = group_.device->backend->bind(*group_.pipeline->handle, bindings_);
    return {std::make_shared<const BindGroup>(std::move(group_)), word(workgroups[0]),
            word(workgroups[1]), word(workgroups[2])};
  }

 private:
  BindGroup group_;
  std::vector<backend::Binding> bindings_;
};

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
                         const std::vector<Resource>& more) const {
  return prepare_with(shader, parameters.empty() ? Bytes() : uniform(parameters), buffers,
                      workgroups, more);
}

Dispatch Device::prepare_with(const Shader& shader, const Bytes& parameters,
                              const std::vector<Bytes>& buffers, std::uint64_t workgroups,
                              const std::vector<Resource>& more) const {
  const Extent grid = fold(workgroups);
  Binder binder(state_, shader);
  for (std::uint32_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].allocation || buffers[i].size > 0) binder.bind(0, i + 1, buffers[i]);
  }
  for (std::size_t i = 0; i < more.size(); ++i)
    binder.bind(0, word(buffers.size() + 1 + i), more[i]);
  if (parameters.size > 0) binder.bind(0, 0, parameters);
  return binder.finish(grid);
}

Dispatch Device::prepare_user(const Shader& shader, const std::vector<Resource>& resources,
                              const Extent& workgroups) const {
  const std::uint64_t side = adapter().limits.workgroups_per_dimension;
  if (std::ranges::max(workgroups) > side) {
    throw Error(ErrorCode::too_large,
                fmt::format("{} workgroups are over this device's limit of {} in each dimension",
                            fmt::join(workgroups, "×"), side));
  }
  Binder binder(state_, shader);
  for (std::size_t i = 0; shader.user && i < shader.user->slots.size(); ++i)
    binder.bind(shader.user->slots[i].group, shader.user->slots[i].binding, resources.at(i));
  return binder.finish(workgroups);
}

}  // namespace gpuassay::gpu
