// Arithmetic on counts of bytes and elements. These are always 64 bits wide, because size_t has
// only 32 bits in WebAssembly, where a device's buffer can be larger than the host's memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "gpuassay/error.hpp"

namespace gpuassay::base {

inline constexpr std::uint64_t mebibyte = 1 << 20;

constexpr std::uint64_t divide_up(std::uint64_t count, std::uint64_t step) {
  return count / step + (count % step != 0 ? 1 : 0);
}

/// The first multiple of `step` that is not under `count`.
constexpr std::uint64_t round_up(std::uint64_t count, std::uint64_t step) {
  return divide_up(count, step) * step;
}

/// Whether `a` times `b` is at most `limit`. The product may be too large for 64 bits.
constexpr bool product_fits(std::uint64_t a, std::uint64_t b, std::uint64_t limit) {
  return b == 0 || a <= limit / b;
}

/// `count` as the length of an array on the host, or an index into one. Throws too_large if the
/// host cannot address that much.
inline std::size_t host_size(std::uint64_t count) {
  const auto size = static_cast<std::size_t>(count);
  if (size != count) {
    throw Error(ErrorCode::too_large,
                std::to_string(count) + " elements are more than this host can address");
  }
  return size;
}

}  // namespace gpuassay::base
