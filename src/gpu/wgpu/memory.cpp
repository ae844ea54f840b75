// Buffers.
#include <fmt/format.h>

#include <cstring>

#include "gpu/wgpu/device.hpp"

namespace gpuassay::gpu::wgpu {
namespace {

/// wgpu keeps a copy of all that is written, and the buffer that it is written to, until the next
/// submit is done. So a submit is forced once this many bytes are held.
constexpr std::size_t max_staged_bytes = 16 << 20;
/// What the smallest write counts as, for the objects that wgpu and the driver make for it.
constexpr std::size_t min_staged_bytes = 32 << 10;

WGPUBufferUsage native_usage(backend::Usage usage) {
  const WGPUBufferUsage storage =
      WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst;
  switch (usage) {
    case backend::Usage::indirect: return storage | WGPUBufferUsage_Indirect;
    case backend::Usage::uniform:
      return WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage | WGPUBufferUsage_Indirect;
    case backend::Usage::upload: return WGPUBufferUsage_MapWrite | WGPUBufferUsage_CopySrc;
    case backend::Usage::download: return WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst;
    default: return storage;
  }
}

}  // namespace

Owned<WGPUBuffer> Device::new_buffer(const WGPUBufferDescriptor& descriptor) {
  Owned<WGPUBuffer> buffer;
  // Callers have checked the size, so whatever wgpu refuses here is a lack of memory.
  checked(ErrorCode::out_of_memory, fmt::format("allocating {} bytes", descriptor.size),
          [&] { buffer.reset(wgpuDeviceCreateBuffer(handle_.get(), &descriptor)); });
  return buffer;
}

std::unique_ptr<backend::Buffer> Device::create_buffer(std::uint64_t size, backend::Usage usage,
                                                       std::span<const std::byte> initial) {
  if (usage == backend::Usage::download) {
    std::call_once(anchor_made_,
                   [&] { anchor_ = new_buffer({.usage = native_usage(usage), .size = 4}); });
  }
  if (!initial.empty()) make_room_to_stage(size, /*may_wait=*/false);
  auto buffer = std::make_unique<Buffer>(new_buffer({.usage = native_usage(usage),
                                                     .size = size,
                                                     .mappedAtCreation = initial.empty() ? 0U : 1U})
                                             .release());
  buffer->size = size;
  if (!initial.empty()) {
    std::memcpy(wgpuBufferGetMappedRange(buffer->handle.get(), 0, size), initial.data(),
                initial.size());
    wgpuBufferUnmap(buffer->handle.get());
  }
  return buffer;
}

std::unique_ptr<backend::Buffer> Device::adopt_buffer(WGPUBuffer buffer) {
  require_handle(buffer, "buffer");
  if ((wgpuBufferGetUsage(buffer) & WGPUBufferUsage_Storage) == 0)
    throw Error(ErrorCode::invalid_argument, "the buffer was created without the Storage usage");
  wgpuBufferAddRef(buffer);
  auto adopted = std::make_unique<Buffer>(buffer);
  adopted->size = wgpuBufferGetSize(buffer);
  return adopted;
}

void Device::make_room_to_stage(std::uint64_t bytes, bool may_wait) {
  const std::uint64_t counted = std::max<std::uint64_t>(bytes, min_staged_bytes);
  if (staged_bytes_ + counted > max_staged_bytes) {
    submit(*record({}, nullptr));
    if (may_wait) wait();
  }
  staged_bytes_ += counted;
}

void Device::write(const backend::Range& to, std::span<const std::byte> from) {
  for (std::size_t done = 0; done < from.size(); done += max_staged_bytes) {
    const std::size_t size = std::min(max_staged_bytes, from.size() - done);
    make_room_to_stage(size, /*may_wait=*/true);
    checked(ErrorCode::out_of_memory, "writing a buffer", [&] {
      wgpuQueueWriteBuffer(queue_.get(), handle_of(to.buffer), to.offset + done, &from[done], size);
    });
  }
}

void Device::map(const backend::Range& range,
                 const std::function<void(std::span<std::byte>)>& use) {
  struct Reply {
    bool mapped = false;
    std::string message;
    std::atomic<bool> done = false;
  } reply;
  const auto on_mapped = [](WGPUMapAsyncStatus status, WGPUStringView message, void* out, void*) {
    auto& to = *static_cast<Reply*>(out);
    to.mapped = status == WGPUMapAsyncStatus_Success;
    to.message = text(message);
    to.done = true;
  };
  WGPUBuffer buffer = handle_of(range.buffer);
  const bool for_writing = (wgpuBufferGetUsage(buffer) & WGPUBufferUsage_MapWrite) != 0;
  checked(ErrorCode::invalid_argument, "mapping a buffer", [&] {
    wgpuBufferMapAsync(
        buffer, for_writing ? WGPUMapMode_Write : WGPUMapMode_Read, range.offset, range.size,
        {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_mapped, .userdata1 = &reply});
  });
  wait_until(reply.done);
  if (!reply.mapped) throw Error(ErrorCode::device_lost, "mapping a buffer: " + reply.message);

  const std::unique_ptr<WGPUBufferImpl, void (*)(WGPUBuffer)> unmap(buffer, wgpuBufferUnmap);
  // webgpu.h gives a buffer that is mapped for reading only through the const function.
  void* const start =
      for_writing
          ? wgpuBufferGetMappedRange(buffer, range.offset, range.size)
          : const_cast<void*>(wgpuBufferGetConstMappedRange(buffer, range.offset, range.size));
  use({static_cast<std::byte*>(start), range.size});
}

}  // namespace gpuassay::gpu::wgpu
