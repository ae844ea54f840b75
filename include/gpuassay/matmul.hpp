// See batch.hpp for what all computations promise.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>

#include "gpuassay/batch.hpp"

namespace gpuassay {

/// An IEEE 754 half-precision number, for storage. The device needs no f16 feature for it.
struct Half {
  std::uint16_t bits = 0;
};

/// A is m by k, B is k by n, and their product is m by n. All are row-major with no padding.
struct MatmulShape {
  std::uint32_t m = 0;
  std::uint32_t n = 0;
  std::uint32_t k = 0;
};

template <class T>
struct MatmulOptions {
  /// Where to write the m times n elements of the product. If not set, a buffer is allocated.
  std::optional<Buffer<T>> output{};
};

namespace detail {

struct Matmul {
  bool halves = false;
  MatmulShape shape{};
  Bytes a{};
  Bytes b{};
  std::optional<Bytes> output{};
};

Bytes matmul(Target target, const Matmul& matmul);

}  // namespace detail

/// Returns A times B. Each element is summed in f32 in order of k, so it has the same bits in every
/// run. A Half is rounded once, at the end, and WGSL does not define the result if it overflows.
/// The product is fastest when k is a multiple of 32 and n is a multiple of 4.
template <class T>
  requires std::same_as<T, float> || std::same_as<T, Half>
Buffer<T> matmul(Target target, const Buffer<T>& a, const Buffer<T>& b, MatmulShape shape,
                 const MatmulOptions<T>& options = {}) {
  return Buffer<T>(detail::matmul(target, {std::same_as<T, Half>, shape, a.bytes(), b.bytes(),
                                           detail::bytes_of(options.output)}));
}

}  // namespace gpuassay
