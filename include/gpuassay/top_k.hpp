// Finding the largest or smallest elements, and where they are. See batch.hpp for what all
// computations promise.
//
// Elements are ordered as in sort.hpp, so NaN is larger than infinity unless it has the sign bit.
// Of equal elements, the one with the lower index comes first.
#pragma once

#include <optional>

#include "gpuassay/batch.hpp"
#include "gpuassay/element.hpp"

namespace gpuassay {

/// The index of a result that does not exist, because there were too few elements. Its value is 0.
inline constexpr std::uint32_t no_index = 0xffffffff;

/// Elements of an array, with their indices in it.
template <Element T>
struct Ranked {
  Buffer<T> values;
  Buffer<std::uint32_t> indices;
};

template <Element T>
struct TopKOptions {
  /// Find the smallest elements instead of the largest.
  bool smallest = false;
  /// Where to write the result. If not set, its buffers are allocated.
  std::optional<Ranked<T>> output{};
  Length length{};
};

template <Element T>
struct ExtremeOptions {
  /// Where to write the result. If not set, its buffers are allocated.
  std::optional<Ranked<T>> output{};
  Length length{};
};

namespace detail {

struct RankedBytes {
  Bytes values{};
  Bytes indices{};
};

struct TopK {
  ElementType type = ElementType::u32;
  bool smallest = false;
  std::uint64_t k = 0;
  Bytes input{};
  std::optional<RankedBytes> output{};
  std::optional<Bytes> length{};
};

RankedBytes top_k(Target target, const TopK& top);

}  // namespace detail

/// The `k` largest elements, from the largest down. It is fastest for a `k` of up to 256.
template <Element T>
Ranked<T> top_k(Target target, const Buffer<T>& input, std::size_t k,
                const TopKOptions<T>& options = {}) {
  detail::TopK request{detail::element_type<T>, options.smallest, k,
                       input.bytes(),           std::nullopt,     detail::bytes_of(options.length)};
  if (const auto& ranked = options.output)
    request.output = {ranked->values.bytes(), ranked->indices.bytes()};
  const detail::RankedBytes ranked = detail::top_k(target, request);
  return {Buffer<T>(ranked.values), Buffer<std::uint32_t>(ranked.indices)};
}

/// The largest element and its index, as buffers of one element.
template <Element T>
Ranked<T> argmax(Target target, const Buffer<T>& input, const ExtremeOptions<T>& options = {}) {
  return top_k(target, input, 1, {false, options.output, options.length});
}

/// The smallest element and its index, as buffers of one element.
template <Element T>
Ranked<T> argmin(Target target, const Buffer<T>& input, const ExtremeOptions<T>& options = {}) {
  return top_k(target, input, 1, {true, options.output, options.length});
}

}  // namespace gpuassay
