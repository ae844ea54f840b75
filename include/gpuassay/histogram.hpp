// See batch.hpp for what all computations promise.
#pragma once

#include <bit>
#include <optional>

#include "gpuassay/batch.hpp"
#include "gpuassay/element.hpp"

namespace gpuassay {

/// Bin i counts the values from `lower + i * width` up to, but not including, the next bin's start.
template <Element T>
struct HistogramOptions {
  std::uint32_t bins = 256;
  T lower = 0;
  /// Must be greater than zero. Integers are binned fastest when the width is a power of two.
  T width = 1;
  /// Where to write the `bins` counts, replacing what is there. If not set, a buffer is allocated.
  std::optional<Buffer<std::uint32_t>> output{};
  Length length{};
};

namespace detail {

struct Histogram {
  ElementType type = ElementType::u32;
  std::uint32_t bins = 0;
  std::uint32_t lower_bits = 0;
  std::uint32_t width_bits = 0;
  Bytes input{};
  std::optional<Bytes> output{};
  std::optional<Bytes> length{};
};

Bytes histogram(Target target, const Histogram& histogram);

}  // namespace detail

/// Returns the count of each bin. NaN and values outside all bins are not counted. Integers are
/// binned exactly. A float's bin is `(value - lower) * (1 / width)` in f32, so a float within
/// rounding of a bin's edge may fall on either side, though on the same side in every run.
template <Element T>
Buffer<std::uint32_t> histogram(Target target, const Buffer<T>& input,
                                const HistogramOptions<T>& options = {}) {
  return Buffer<std::uint32_t>(detail::histogram(
      target, {detail::element_type<T>, options.bins, std::bit_cast<std::uint32_t>(options.lower),
               std::bit_cast<std::uint32_t>(options.width), input.bytes(),
               detail::bytes_of(options.output), detail::bytes_of(options.length)}));
}

}  // namespace gpuassay
