// Binding buffers to a pipeline, which makes a dispatch.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "gpu/native.hpp"

namespace gpuassay::gpu {
namespace {

using Entries = std::vector<WGPUBindGroupEntry>;

WGPUBindGroupEntry entry_of(const DeviceState& device, std::uint32_t binding, const Bytes& bytes) {
  const Limits& limits = device.adapter.info.limits;
  if (bytes.size > limits.storage_binding_bytes) {
    throw Error(ErrorCode::too_large,
                fmt::format("{} bytes are over this device's binding limit of {}", bytes.size,
                            limits.storage_binding_bytes));
  }
  if (bytes.offset % limits.storage_offset_alignment != 0) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("a slice starts at byte {}, and this device needs a multiple of {}",
                            bytes.offset, limits.storage_offset_alignment));
  }
  // wgpu-native aborts on a binding of no bytes.
  if (bytes.size == 0) throw Error(ErrorCode::invalid_argument, "an empty buffer cannot be bound");
  return {.binding = binding,
          .buffer = handle_of(bytes, device),
          .offset = bytes.offset,
          .size = divide_up(bytes.size, 4) * 4};
}

void add_group(BindGroup& group, const Entries& entries) {
  const WGPUBindGroupDescriptor descriptor{
      .layout = group.pipeline->layouts.at(group.handles.size()).get(),
      .entryCount = entries.size(),
      .entries = entries.data()};
  group.device->guarded(ErrorCode::invalid_argument, "binding buffers to " + group.pipeline->name,
                        [&] {
                          group.handles.emplace_back(
                              wgpuDeviceCreateBindGroup(group.device->handle.get(), &descriptor));
                        });
}

}  // namespace

Bytes Device::uniform(std::span<const std::uint32_t> words) const {
  return create_buffer(state_, divide_up(words.size(), 4) * 16, WGPUBufferUsage_Uniform,
                       std::as_bytes(words));
}

Extent Device::fold(std::uint64_t workgroups) const {
  const std::uint64_t side = adapter().limits.workgroups_per_dimension;
  // group_index() is a u32, and folding adds less than one workgroup a row.
  const std::uint64_t most = std::min<std::uint64_t>(side * side, 0xffff0000);
  if (workgroups > most) {
    throw Error(ErrorCode::too_large,
                fmt::format("{} workgroups are over this device's limit of {}", workgroups, most));
  }
  const std::uint64_t rows = std::max<std::uint64_t>(1, divide_up(workgroups, side));
  return {divide_up(workgroups, rows), rows, 1};
}

void Device::require_workgroup(const Extent& size, std::uint64_t memory_bytes) const {
  WGPULimits most{};
  wgpuDeviceGetLimits(state_->handle.get(), &most);
  if (size[0] > most.maxComputeWorkgroupSizeX || size[1] > most.maxComputeWorkgroupSizeY ||
      size[2] > most.maxComputeWorkgroupSizeZ ||
      size[0] * size[1] * size[2] > most.maxComputeInvocationsPerWorkgroup) {
    throw Error(ErrorCode::too_large,
                fmt::format("a workgroup size of {} is over this device's limit of {} threads, "
                            "within {}×{}×{}",
                            fmt::join(size, "×"), most.maxComputeInvocationsPerWorkgroup,
                            most.maxComputeWorkgroupSizeX, most.maxComputeWorkgroupSizeY,
                            most.maxComputeWorkgroupSizeZ));
  }
  if (memory_bytes > most.maxComputeWorkgroupStorageSize) {
    throw Error(ErrorCode::too_large,
                fmt::format("{} bytes of workgroup memory are over this device's limit of {}",
                            memory_bytes, most.maxComputeWorkgroupStorageSize));
  }
}

Dispatch Device::prepare(const Shader& shader, const std::vector<std::uint32_t>& parameters,
                         const std::vector<Bytes>& buffers, std::uint64_t workgroups,
                         const Texture& texture) const {
  const Extent grid = fold(workgroups);
  auto group =
      std::make_shared<BindGroup>(state_, &pipeline_for(*state_, shader), buffers, texture);
  Entries entries;
  for (std::uint32_t i = 0; i < buffers.size(); ++i)
    entries.push_back(entry_of(*state_, i + 1, buffers[i]));
  if (texture) append_entries(*texture, *state_, entries);
  if (!parameters.empty())
    entries.push_back(entry_of(*state_, 0, group->buffers.emplace_back(uniform(parameters))));
  add_group(*group, entries);
  return {std::move(group), word(grid[0]), word(grid[1])};
}

Dispatch Device::prepare_user(const Shader& shader, const std::vector<Bytes>& buffers,
                              const Extent& workgroups) const {
  const std::uint64_t side = adapter().limits.workgroups_per_dimension;
  if (std::ranges::max(workgroups) > side) {
    throw Error(ErrorCode::too_large,
                fmt::format("{} workgroups are over this device's limit of {} in each dimension",
                            fmt::join(workgroups, "×"), side));
  }
  const Pipeline& pipeline = pipeline_for(*state_, shader);
  auto group = std::make_shared<BindGroup>(state_, &pipeline, buffers);
  std::vector<Entries> entries(pipeline.layouts.size());
  for (std::size_t i = 0; i < pipeline.slots.size(); ++i) {
    const Slot& slot = pipeline.slots[i];
    entries[slot.group].push_back(entry_of(*state_, slot.binding, buffers.at(i)));
  }
  for (const Entries& of_group : entries) add_group(*group, of_group);
  return {std::move(group), word(workgroups[0]), word(workgroups[1]), word(workgroups[2])};
}

}  // namespace gpuassay::gpu
