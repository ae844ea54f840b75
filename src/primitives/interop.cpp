#include "gpuassay/interop.hpp"

#include <utility>

#include "gpu/foreign.hpp"
#include "gpuassay/error.hpp"
#include "primitives/call.hpp"
#include "primitives/engine.hpp"

namespace gpuassay {

DeviceRequest recommended_request(WGPUAdapter adapter) {
  return {.limits = gpu::limits_of(adapter)};
}

Context adopt(WGPUAdapter adapter, WGPUDevice device, const ContextOptions& options) {
  return Context(std::make_shared<primitives::Engine>(
      gpu::adopt_device(adapter, device, options.rewrite_shader)));
}

detail::Bytes detail::wrap(const Context& context, WGPUBuffer buffer, std::uint64_t offset,
                           std::uint64_t count, std::uint64_t item_size) {
  if (offset % item_size != 0) {
    throw Error(ErrorCode::invalid_argument,
                "wrap: the offset is not a multiple of the element's size");
  }
  return gpu::adopt_buffer(context.engine().device(), buffer)
      .slice(offset / item_size, count, item_size);
}

void encode(Batch& batch, WGPUCommandEncoder encoder) {
  gpu::encode_into(batch.context().engine().device(), encoder, batch.recording().commands);
  batch.recording().commands.clear();
}

}  // namespace gpuassay
