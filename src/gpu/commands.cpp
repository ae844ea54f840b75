#include <fmt/format.h>

#include "gpu/state.hpp"

namespace gpuassay::gpu {
namespace {

backend::Command backend_command(const Dispatch& dispatch, const DeviceState& device) {
  if (!dispatch.bindings || dispatch.bindings->device.get() != &device)
    throw Error(ErrorCode::invalid_argument, "a dispatch was not prepared on this device");
  return backend::Dispatch{
      dispatch.bindings->handle.get(),
      {dispatch.x, dispatch.y, dispatch.z},
      dispatch.grid.allocation ? range_of(dispatch.grid, device) : backend::Range()};
}

backend::Command backend_command(const Copy& copy, const DeviceState& device) {
  if (copy.from.size != copy.to.size || copy.to.size % 4 != 0) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("cannot copy {} bytes into {}", copy.from.size, copy.to.size));
  }
  return backend::Copy{range_of(copy.from, device), range_of(copy.to, device)};
}

backend::Command backend_command(const TexelCopy& copy, const DeviceState& device) {
  const backend::Texture* const texture = handle_of(copy.texture, device);
  const TextureOptions& options = texture->options;
  return backend::TexelCopy{
      range_of(copy.rows.slice(0, options.rows(), options.row_bytes()), device), texture,
      copy.to_texture};
}

}  // namespace

std::vector<backend::Command> backend_commands(const Commands& commands,
                                               const DeviceState& device) {
  std::vector<backend::Command> all;
  all.reserve(commands.size());
  for (const auto& command : commands)
    all.push_back(
        std::visit([&](const auto& one) { return backend_command(one, device); }, command));
  return all;
}

void Device::submit(const Commands& commands) const {
  backend::Device& backend = *state_->backend;
  backend.submit(*backend.record(backend_commands(commands, *state_), nullptr));
  state_->may_be_busy = true;
}

void Device::record_into(WGPUCommandEncoder encoder, const Commands& commands) const {
  state_->backend->record_into(encoder, backend_commands(commands, *state_));
}

}  // namespace gpuassay::gpu
