// A stable radix sort, in place. See batch.hpp for what all computations promise.
//
// Equal keys keep their order, whether the sort is ascending or descending. Floats keep their bits,
// and follow IEEE 754's total order: NaN with the sign bit, -infinity, …, -0, +0, …, infinity, NaN.
#pragma once

#include <optional>

#include "gpuassay/batch.hpp"
#include "gpuassay/element.hpp"

namespace gpuassay {

struct SortOptions {
  bool descending = false;
  /// Only the bits from `begin_bit` up to, but not including, `end_bit` are compared. Every 8 bits
  /// cost one pass. The key is first mapped to a u32 of the same order: the sign bit is flipped for
  /// i32 and f32, and all bits are flipped for a negative f32.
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

/// Sorts `keys`, and moves each value along with its key. Values may be of any 4-byte type.
template <Element Key, class Value>
  requires(sizeof(Value) == 4)
void sort_by_key(Target target, const Buffer<Key>& keys, const Buffer<Value>& values,
                 const SortOptions& options = {}) {
  detail::sort(target, {detail::element_type<Key>, options, keys.bytes(), values.bytes()});
}

}  // namespace gpuassay
