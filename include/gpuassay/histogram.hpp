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
  /// Over zero. Integers are binned fastest when it is a power of two.
  T width = 1;
  /// `bins` elements, which are overwritten. A new buffer if left out.
  std::optional<Buffer<std::uint32_t>> output{};
};

namespace detail {

struct Histogram {
  ElementType type = ElementType::u32;
  std::uint32_t bins = 0;
  std::uint32_t lower_bits = 0;
  std::uint32_t width_bits = 0;
  Bytes input{};
  std::optional<Bytes> output{};
};

Bytes histogram(Target target, const Histogram& histogram);

}  // namespace detail

/// The count of each bin. Values outside all bins, and NaN, are counted nowhere. Integers are
/// binned exactly. A float's bin is `(value - lower) * (1 / width)` in f32, so one within rounding
/// of an edge may fall on either side of it, though on the same side in every run.
template <Element T>
Buffer<std::uint32_t> histogram(Target target, const Buffer<T>& input,
                                const HistogramOptions<T>& options = {}) {
  return Buffer<std::uint32_t>(detail::histogram(
      target, {detail::element_type<T>, options.bins, std::bit_cast<std::uint32_t>(options.lower),
               std::bit_cast<std::uint32_t>(options.width), input.bytes(),
               detail::bytes_of(options.output)}));
}

}  // namespace gpuassay
