#include "gpuassay/interop.hpp"

#include <utility>

#include "gpuassay/error.hpp"
#include "primitives/call.hpp"
#include "primitives/engine.hpp"

namespace gpuassay {

DeviceRequest recommended_request(WGPUAdapter adapter) {
  return {.limits = gpu::backend::limits_of(adapter)};
}

Context adopt(WGPUAdapter adapter, WGPUDevice device, const ContextOptions& options) {
  return Context(std::make_shared<primitives::Engine>(
      gpu::Device(gpu::backend::adopt(adapter, device), options.rewrite_shader)));
}

detail::Bytes detail::wrap(const Context& context, WGPUBuffer buffer, std::uint64_t offset,
                           std::uint64_t count, std::uint64_t item_size) {
  if (offset % item_size != 0) {
    throw Error(ErrorCode::invalid_argument,
                "wrap: the offset is not a multiple of the element's size");
  }
  return context.engine().device().adopt_buffer(buffer).slice(offset / item_size, count, item_size);
}

void encode(Batch& batch, WGPUCommandEncoder encoder) {
  gpu::Commands& commands = batch.recording().commands;
  batch.context().engine().device().record_into(encoder, commands);
  commands.clear();
}

}  // namespace gpuassay
