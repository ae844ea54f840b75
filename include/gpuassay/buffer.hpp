#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace gpuassay {

namespace gpu {
struct Allocation;
}

namespace detail {

/// A run of bytes in device memory. Not for direct use.
struct Bytes {
  std::shared_ptr<gpu::Allocation> allocation;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;

  /// Returns `count` items of `item_size` bytes, starting at item `first`. Throws invalid_argument
  /// if they do not fit.
  Bytes slice(std::uint64_t first, std::uint64_t count, std::uint64_t item_size = 1) const;
};

}  // namespace detail

/// An array in device memory. Copies and slices share the memory, which stays alive while any copy,
/// slice or recorded work uses it.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(detail::Bytes bytes) : bytes_(std::move(bytes)) {}

  std::size_t size() const { return static_cast<std::size_t>(bytes_.size / sizeof(T)); }
  bool empty() const { return size() == 0; }

  /// The `count` elements from `first` on.
  Buffer slice(std::size_t first, std::size_t count) const {
    return Buffer(bytes_.slice(first, count, sizeof(T)));
  }

  const detail::Bytes& bytes() const { return bytes_; }

 private:
  detail::Bytes bytes_;
};

/// The option `length` of many computations: a one-element buffer that says how many elements to
/// use, counted from the start. The device reads it when the computation runs, so the count from
/// one call can feed the next with no wait. A length past the end means all the elements. Output
/// elements that belong to unused input elements are left alone.
using Length = std::optional<Buffer<std::uint32_t>>;

namespace detail {

template <class T>
std::optional<Bytes> bytes_of(const std::optional<Buffer<T>>& buffer) {
  return buffer ? std::optional(buffer->bytes()) : std::nullopt;
}

}  // namespace detail

}  // namespace gpuassay
