// Buffers and textures, and moving bytes between them and the host.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "gpu/staging.hpp"
#include "gpu/state.hpp"

namespace gpuassay {

detail::Bytes detail::Bytes::slice(std::uint64_t first, std::uint64_t count,
                                   std::uint64_t item_size) const {
  const std::uint64_t items = size / item_size;
  if (first > items || count > items - first) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("a slice of {} elements at index {} does not fit a buffer of {}", count,
                            first, items));
  }
  return {allocation, offset + first * item_size, count * item_size};
}

namespace gpu {
namespace {

/// A read goes in pieces of this size, which bounds the staging memory that it needs.
constexpr std::size_t read_piece_bytes = 16 << 20;

constexpr std::uint64_t whole_words(std::uint64_t bytes) { return base::round_up(bytes, 4); }

[[noreturn]] void refuse_missing_buffer() {
  throw Error(ErrorCode::invalid_argument, "a buffer was never allocated, or was moved from");
}

void require_equal_sizes(std::uint64_t device_bytes, std::uint64_t host_bytes) {
  if (device_bytes != host_bytes) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("cannot copy between {} bytes on the device and {} on the host",
                            device_bytes, host_bytes));
  }
}

}  // namespace

MemoryClaim::MemoryClaim(std::shared_ptr<DeviceState> owner, std::uint64_t bytes)
    : device(std::move(owner)), size(bytes) {
  const std::uint64_t live = device->live_bytes += size;
  std::uint64_t peak = device->peak_bytes;
  while (peak < live && !device->peak_bytes.compare_exchange_weak(peak, live)) {
  }
}

MemoryClaim::~MemoryClaim() { device->live_bytes -= size; }

Bytes create_buffer(const std::shared_ptr<DeviceState>& device, std::uint64_t size,
                    backend::Usage usage, std::span<const std::byte> initial) {
  auto handle =
      device->backend->create_buffer(std::max<std::uint64_t>(whole_words(size), 4), usage, initial);
  auto allocation = std::make_shared<Allocation>(device, handle->size);
  allocation->handle = std::move(handle);
  allocation->asked_size = size;
  return {std::move(allocation), 0, size};
}

bool share_a_buffer(const Bytes& a, const Bytes& b) {
  if (!a.allocation || !b.allocation) refuse_missing_buffer();
  return a.allocation->handle->identity == b.allocation->handle->identity;
}

bool is_writable(const Bytes& bytes) {
  if (bytes.size == 0) return true;
  if (!bytes.allocation) refuse_missing_buffer();
  return bytes.offset % 4 == 0 &&
         (bytes.size % 4 == 0 || bytes.offset + bytes.size == bytes.allocation->asked_size);
}

backend::Range range_of(const Bytes& bytes, const DeviceState& device) {
  if (!bytes.allocation) refuse_missing_buffer();
  if (bytes.allocation->device.get() != &device)
    throw Error(ErrorCode::invalid_argument, "a buffer belongs to another device");
  return {bytes.allocation->handle.get(), bytes.offset, whole_words(bytes.size)};
}

Bytes make_staging(const Device& device, std::uint64_t size, Direction direction) {
  return create_buffer(
      device.state(), size,
      direction == Direction::upload ? backend::Usage::upload : backend::Usage::download);
}

void with_mapped(const Bytes& bytes, const std::function<void(std::span<std::byte>)>& use) {
  DeviceState& device = *bytes.allocation->device;
  device.backend->map(range_of(bytes, device), [&](std::span<std::byte> words) {
    use(words.first(base::host_size(bytes.size)));
  });
}

void read_staging(const Bytes& bytes, const std::function<void(std::span<std::byte>)>& use) {
  bytes.allocation->device->may_be_busy = false;
  with_mapped(bytes, use);
}

Bytes Device::allocate(std::uint64_t count, std::uint64_t item_size) const {
  const std::uint64_t limit = adapter().limits.buffer_bytes / 4 * 4;
  if (!base::product_fits(count, item_size, limit)) {
    throw Error(ErrorCode::too_large,
                fmt::format("a buffer of {:.0f} bytes is over this device's limit of {}",
                            static_cast<double>(count) * static_cast<double>(item_size), limit));
  }
  return create_buffer(state_, count * item_size, backend::Usage::storage);
}

Bytes Device::allocate_indirect(std::uint64_t bytes) const {
  return create_buffer(state_, bytes, backend::Usage::indirect);
}

Bytes Device::uniform(std::span<const std::uint32_t> words) const {
  return create_buffer(state_, base::round_up(words.size_bytes(), 16), backend::Usage::uniform,
                       std::as_bytes(words));
}

Bytes Device::adopt_buffer(WGPUBuffer buffer) const {
  auto allocation = std::make_shared<Allocation>(state_, 0);
  allocation->handle = state_->backend->adopt_buffer(buffer);
  return {allocation, 0, allocation->handle->size};
}

Texture Device::make_texture(const TextureOptions& options, const Bytes& rows) const {
  auto texture = std::make_shared<TextureState>(state_, options.rows() * options.row_bytes());
  texture->handle = state_->backend->create_texture(options);
  texture->handle->options = options;
  submit({TexelCopy{rows, texture, true}});
  return texture;
}

Sampler Device::make_sampler(const SamplerOptions& options) const {
  return std::make_shared<const SamplerState>(
      SamplerState{state_, state_->backend->create_sampler(options)});
}

void Device::write(const Bytes& to, std::span<const std::byte> from) const {
  require_equal_sizes(to.size, from.size());
  if (from.empty()) return;
  const backend::Range range = range_of(to, *state_);
  if (!is_writable(to))
    throw Error(ErrorCode::invalid_argument, "a write must cover whole 4-byte words");
  const std::size_t whole = from.size() / 4 * 4;
  if (whole > 0) state_->backend->write({range.buffer, range.offset, whole}, from.first(whole));
  if (whole == from.size()) return;
  std::array<std::byte, 4> last_word{};
  std::ranges::copy(from.subspan(whole), last_word.begin());
  state_->backend->write({range.buffer, range.offset + whole, 4}, last_word);
}

void Device::read(const Bytes& from, std::span<std::byte> to) const {
  require_equal_sizes(from.size, to.size());
  if (to.empty()) return;
  const auto lead = static_cast<std::size_t>(from.offset % 4);
  const Bytes staging = make_staging(
      *this, whole_words(lead + std::min(read_piece_bytes, to.size())), Direction::download);
  for (std::size_t done = 0; done < to.size(); done += read_piece_bytes) {
    const std::size_t size = std::min(read_piece_bytes, to.size() - done);
    const Bytes words = staging.slice(0, whole_words(lead + size));
    submit({Copy{{from.allocation, from.offset + done - lead, words.size}, words}});
    read_staging(words,
                 [&](std::span<std::byte> mapped) { std::memcpy(&to[done], &mapped[lead], size); });
  }
}

std::uint64_t Device::peak_bytes() const { return state_->peak_bytes; }

}  // namespace gpu
}  // namespace gpuassay
