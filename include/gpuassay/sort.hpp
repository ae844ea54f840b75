// A stable radix sort, in place. See batch.hpp for what all computations promise.
//
// Equal keys keep their order in both directions. Floats are in IEEE 754's total order, and keep
// their bits: NaN with the sign bit, -infinity, …, -0, +0, …, infinity, NaN.
#pragma once

#include <optional>

#include "gpuassay/batch.hpp"
#include "gpuassay/element.hpp"

namespace gpuassay {

struct SortOptions {
  bool descending = false;
  /// Only the bits from `begin_bit` up to, but not including, `end_bit` are compared; each 8 cost a
  /// pass. They are taken from the key as an ordered u32: with the sign bit flipped for i32 and
  /// f32, and all bits flipped for a negative f32.
  unsigned begin_bit = 0;
  unsigned end_bit = 32;
};

namespace detail {

struct Sort {
  ElementType type = ElementType::u32;
  SortOptions options{};
  Bytes keys{};
  std::optional<Bytes> values{};
};

void sort(Target target, const Sort& sort);

}  // namespace detail

template <Element Key>
void sort(Target target, const Buffer<Key>& keys, const SortOptions& options = {}) {
  detail::sort(target, {detail::element_type<Key>, options, keys.bytes()});
}

/// Moves each value, which is of any 4-byte type, with its key.
template <Element Key, class Value>
  requires(sizeof(Value) == 4)
void sort_by_key(Target target, const Buffer<Key>& keys, const Buffer<Value>& values,
                 const SortOptions& options = {}) {
  detail::sort(target, {detail::element_type<Key>, options, keys.bytes(), values.bytes()});
}

}  // namespace gpuassay
