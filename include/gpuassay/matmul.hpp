// Dense matrix products. See batch.hpp for what all computations promise.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>

#include "gpuassay/batch.hpp"
#include "gpuassay/half.hpp"

namespace gpuassay {

/// A is m by k, B is k by n, and their product is m by n. All are row-major with no padding.
struct MatmulShape {
  std::uint32_t m = 0;
  std::uint32_t n = 0;
  std::uint32_t k = 0;
};

/// `T` is the type of the output's elements.
template <class T>
struct MatmulOptions {
  using Scalar = std::conditional_t<std::integral<T>, std::int32_t, float>;

  /// Where to write the m times n elements of each product. If not set, a buffer is allocated.
  std::optional<Buffer<T>> output{};
  /// If set, `a` holds the transpose of A, which is k by m.
  bool transpose_a = false;
  /// If set, `b` holds the transpose of B, which is n by k.
  bool transpose_b = false;
  /// The number of products. Each operand holds that many matrices, one after another, or else one
  /// matrix that all the products share.
  std::uint32_t batches = 1;
  /// The result is `alpha * A * B + beta * output`. If beta is 0, the output is not read.
  Scalar alpha = 1;
  Scalar beta = 0;
  /// What tune_matmul returned. If it is empty, or this device does not offer that tile, the
  /// library chooses.
  std::string tile{};
};

namespace detail {

enum class Operands { f32, f16, i8 };

struct Matmul {
  Operands operands = Operands::f32;
  MatmulShape shape{};
  Bytes a{};
  Bytes b{};
  std::optional<Bytes> output{};
  bool half_output = false;
  bool transpose_a = false;
  bool transpose_b = false;
  std::uint32_t batches = 1;
  double alpha = 1;
  double beta = 0;
  std::string tile{};
};

template <class T>
using ProductOf = std::conditional_t<std::same_as<T, std::int8_t>, std::int32_t, T>;

template <class T, class Out>
concept MatmulTypes = (std::same_as<T, float> && std::same_as<Out, float>) ||
                      (std::same_as<T, Half> && std::same_as<Out, Half>) ||
                      (std::same_as<T, Half> && std::same_as<Out, float>) ||
                      (std::same_as<T, std::int8_t> && std::same_as<Out, std::int32_t>);

template <class T>
inline constexpr Operands operands_of =
    std::same_as<T, float> ? Operands::f32 : (std::same_as<T, Half> ? Operands::f16 : Operands::i8);

template <class T, class Out>
Matmul matmul_of(const Buffer<T>& a, const Buffer<T>& b, MatmulShape shape,
                 const MatmulOptions<Out>& options) {
  return {.operands = operands_of<T>,
          .shape = shape,
          .a = a.bytes(),
          .b = b.bytes(),
          .output = bytes_of(options.output),
          .half_output = std::same_as<Out, Half>,
          .transpose_a = options.transpose_a,
          .transpose_b = options.transpose_b,
          .batches = options.batches,
          .alpha = static_cast<double>(options.alpha),
          .beta = static_cast<double>(options.beta),
          .tile = options.tile};
}

Bytes matmul(Target target, const Matmul& matmul);
std::string tune_matmul(const Context& context, const Matmul& matmul);

}  // namespace detail

/// Returns A times B. Floats give floats, and int8_t gives int32_t, which wraps. Halves give
/// halves, or floats with `matmul<Half, float>`.
///
/// Floats and halves are summed in f32, and the result has the same bits in every run. A Half is
/// rounded once, at the end, and WGSL does not define the result if it overflows.
///
/// The product runs on the device's matrix units if they offer these types and have passed a check.
/// Otherwise each element is summed in order of k. It is fastest when k is a multiple of 128, and
/// m and n are multiples of 8.
///
/// The work is split into tiles, whose best size depends on the device. So the first large product
/// of each type and layout waits while a few tiles are timed.
template <class T, class Out = detail::ProductOf<T>>
  requires detail::MatmulTypes<T, Out>
Buffer<Out> matmul(Target target, const Buffer<T>& a, const Buffer<T>& b, MatmulShape shape,
                   const MatmulOptions<Out>& options = {}) {
  return Buffer<Out>(detail::matmul(target, detail::matmul_of(a, b, shape, options)));
}

/// Times this very product with every tile, and returns the name of the fastest. Keep the name, and
/// pass it as MatmulOptions::tile to skip all timing. This call waits, and changes no buffer.
template <class T, class Out = detail::ProductOf<T>>
  requires detail::MatmulTypes<T, Out>
std::string tune_matmul(const Context& context, const Buffer<T>& a, const Buffer<T>& b,
                        MatmulShape shape, const MatmulOptions<Out>& options = {}) {
  return detail::tune_matmul(context, detail::matmul_of(a, b, shape, options));
}

}  // namespace gpuassay
