#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "gpu/native.hpp"
#include "gpu/staging.hpp"

namespace gpuassay {

detail::Bytes detail::Bytes::slice(std::uint64_t first, std::uint64_t count,
                                   std::uint64_t item_size) const {
  const std::uint64_t items = size / item_size;
  if (first > items || count > items - first) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("a slice of {} elements from {} does not fit a buffer of {}", count,
                            first, items));
  }
  return {allocation, offset + first * item_size, count * item_size};
}

namespace gpu {
namespace {

/// Transfers go in pieces of this size, which bounds the staging memory that they need.
constexpr std::uint64_t transfer_piece = std::uint64_t{16} << 20;

constexpr std::uint64_t whole_words(std::uint64_t bytes) { return divide_up(bytes, 4) * 4; }

void require_equal_sizes(std::uint64_t device_bytes, std::uint64_t host_bytes) {
  if (device_bytes != host_bytes) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("cannot copy between {} bytes on the device and {} on the host",
                            device_bytes, host_bytes));
  }
}

}  // namespace

Claim::Claim(std::shared_ptr<DeviceState> owner, std::uint64_t bytes)
    : device(std::move(owner)), size(bytes) {
  const std::uint64_t live = device->live_bytes += size;
  std::uint64_t peak = device->peak_bytes;
  while (peak < live && !device->peak_bytes.compare_exchange_weak(peak, live)) {
  }
}

Claim::~Claim() { device->live_bytes -= size; }

Bytes create_buffer(const std::shared_ptr<DeviceState>& device, std::uint64_t size,
                    WGPUBufferUsage usage, std::span<const std::byte> initial) {
  const WGPUBufferDescriptor descriptor{.usage = usage,
                                        .size = std::max<std::uint64_t>(whole_words(size), 4),
                                        .mappedAtCreation = initial.empty() ? 0U : 1U};
  Owned<WGPUBuffer> handle;
  // The callers have checked size and usage, so whatever wgpu refuses here is a lack of memory.
  device->guarded(ErrorCode::out_of_memory, fmt::format("allocating {} bytes", size),
                  [&] { handle.reset(wgpuDeviceCreateBuffer(device->handle.get(), &descriptor)); });
  if (!initial.empty()) {
    std::memcpy(wgpuBufferGetMappedRange(handle.get(), 0, descriptor.size), initial.data(),
                initial.size());
    wgpuBufferUnmap(handle.get());
  }
  auto allocation = std::make_shared<Allocation>(device, descriptor.size);
  allocation->handle = std::move(handle);
  return {std::move(allocation), 0, size};
}

bool share_a_buffer(const Bytes& a, const Bytes& b) {
  return a.allocation->handle == b.allocation->handle;
}

WGPUBuffer handle_of(const Bytes& bytes, const DeviceState& device) {
  if (!bytes.allocation) throw Error(ErrorCode::invalid_argument, "a buffer was never allocated");
  if (bytes.allocation->device.get() != &device) {
    throw Error(ErrorCode::invalid_argument, "a buffer belongs to another device");
  }
  return bytes.allocation->handle.get();
}

Bytes make_staging(const Device& device, std::uint64_t size, Direction direction) {
  return create_buffer(device.state(), size,
                       direction == Direction::upload
                           ? WGPUBufferUsage_MapWrite | WGPUBufferUsage_CopySrc
                           : WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);
}

void with_mapped(const Bytes& bytes, const std::function<void(std::span<std::byte>)>& use) {
  struct Reply {
    bool mapped = false;
    std::string message;
    std::atomic<bool> done = false;
  } reply;
  DeviceState& device = *bytes.allocation->device;
  WGPUBuffer buffer = bytes.allocation->handle.get();
  const std::uint64_t size = whole_words(bytes.size);
  const WGPUMapMode mode = (wgpuBufferGetUsage(buffer) & WGPUBufferUsage_MapWrite) != 0
                               ? WGPUMapMode_Write
                               : WGPUMapMode_Read;
  device.guarded(ErrorCode::invalid_argument, "mapping a buffer", [&] {
    wgpuBufferMapAsync(
        buffer, mode, bytes.offset, size,
        {.mode = WGPUCallbackMode_AllowSpontaneous,
         .callback =
             [](WGPUMapAsyncStatus status, WGPUStringView message, void* out, void*) {
               auto& to = *static_cast<Reply*>(out);
               to.mapped = status == WGPUMapAsyncStatus_Success;
               to.message = text(message);
               to.done = true;
             },
         .userdata1 = &reply});
  });
  device.wait_until(reply.done);
  if (!reply.mapped) throw Error(ErrorCode::device_lost, "mapping a buffer: " + reply.message);

  const std::unique_ptr<WGPUBufferImpl, void (*)(WGPUBuffer)> unmap(buffer, wgpuBufferUnmap);
  // webgpu.h gives a buffer that is mapped for reading only through the const function.
  void* const start =
      mode == WGPUMapMode_Write
          ? wgpuBufferGetMappedRange(buffer, bytes.offset, size)
          : const_cast<void*>(wgpuBufferGetConstMappedRange(buffer, bytes.offset, size));
  use({static_cast<std::byte*>(start), bytes.size});
}

Bytes Device::allocate(std::uint64_t count, std::uint64_t item_size) const {
  const std::uint64_t limit = adapter().limits.buffer_bytes / 4 * 4;
  if (count > limit / item_size) {
    throw Error(ErrorCode::too_large,
                fmt::format("a buffer of {:.0f} bytes is over this device's limit of {}",
                            static_cast<double>(count) * static_cast<double>(item_size), limit));
  }
  return create_buffer(state_, count * item_size,
                       WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst);
}

void Device::write(const Bytes& to, std::span<const std::byte> from) const {
  require_equal_sizes(to.size, from.size());
  if (from.empty()) return;
  WGPUBuffer buffer = handle_of(to, *state_);
  if (to.offset % 4 != 0 ||
      (to.size % 4 != 0 && to.offset + whole_words(to.size) != to.allocation->size)) {
    throw Error(ErrorCode::invalid_argument, "a write must cover whole 4-byte words");
  }
  for (std::uint64_t done = 0; done < from.size(); done += transfer_piece) {
    if (done > 0) {
      submit({});
      wait();
    }
    auto piece = from.subspan(done, std::min(transfer_piece, from.size() - done));
    std::vector<std::byte> padded;
    if (piece.size() % 4 != 0) {
      padded.assign(piece.begin(), piece.end());
      padded.resize(whole_words(piece.size()));
      piece = padded;
    }
    state_->guarded(ErrorCode::out_of_memory, "writing a buffer", [&] {
      wgpuQueueWriteBuffer(state_->queue.get(), buffer, to.offset + done, piece.data(),
                           piece.size());
    });
  }
}

void Device::read(const Bytes& from, std::span<std::byte> to) const {
  require_equal_sizes(from.size, to.size());
  if (to.empty()) return;
  std::call_once(state_->anchored, [&] {
    state_->anchor = std::move(make_staging(*this, 4, Direction::download).allocation->handle);
  });
  const std::uint64_t lead = from.offset % 4;
  const Bytes staging = make_staging(*this, whole_words(lead + std::min(transfer_piece, to.size())),
                                     Direction::download);
  for (std::uint64_t done = 0; done < to.size(); done += transfer_piece) {
    const std::uint64_t size = std::min(transfer_piece, to.size() - done);
    const Bytes words = staging.slice(0, whole_words(lead + size));
    submit({Copy{{from.allocation, from.offset + done - lead, words.size}, words}});
    with_mapped(words,
                [&](std::span<std::byte> mapped) { std::memcpy(&to[done], &mapped[lead], size); });
  }
}

std::uint64_t Device::peak_bytes() const { return state_->peak_bytes; }

}  // namespace gpu
}  // namespace gpuassay
