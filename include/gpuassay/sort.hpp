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
  /// cost one pass, but the sort finds and skips the bits that all keys share. The key is first
  /// mapped to an unsigned integer of the same order: the sign bit is flipped for signed integers
  /// and floats, and all bits are flipped for a negative float.
  unsigned begin_bit = 0;
  unsigned end_bit = 32;
  Length length{};
};

/// The key types of 64 bits. The device needs no feature for them.
template <class T>
concept WideKey = sizeof(T) == 8 && (std::integral<T> || std::same_as<T, double>);

/// SortOptions for a WideKey.
struct WideSortOptions {
  bool descending = false;
  unsigned begin_bit = 0;
  unsigned end_bit = 64;
  Length length{};
};

namespace detail {

struct Sort {
  /// For wide keys, the type of 32 bits that is of the same kind.
  ElementType type = ElementType::u32;
  SortOptions options{};
  Bytes keys{};
  std::optional<Bytes> values{};
  bool wide = false;
};

void sort(Target target, const Sort& sort);

template <WideKey Key>
Sort wide_sort(const Buffer<Key>& keys, std::optional<Bytes> values,
               const WideSortOptions& options) {
  constexpr ElementType integer = std::is_signed_v<Key> ? ElementType::i32 : ElementType::u32;
  return {std::integral<Key> ? integer : ElementType::f32,
          {options.descending, options.begin_bit, options.end_bit, options.length},
          keys.bytes(),
          std::move(values),
          true};
}

}  // namespace detail

template <Element Key>
void sort(Target target, const Buffer<Key>& keys, const SortOptions& options = {}) {
  detail::sort(target, {detail::element_type<Key>, options, keys.bytes()});
}

template <WideKey Key>
void sort(Target target, const Buffer<Key>& keys, const WideSortOptions& options = {}) {
  detail::sort(target, detail::wide_sort(keys, std::nullopt, options));
}

/// Sorts `keys`, and moves each value along with its key. Values may be of any 4-byte type.
template <Element Key, class Value>
  requires(sizeof(Value) == 4)
void sort_by_key(Target target, const Buffer<Key>& keys, const Buffer<Value>& values,
                 const SortOptions& options = {}) {
  detail::sort(target, {detail::element_type<Key>, options, keys.bytes(), values.bytes()});
}

template <WideKey Key, class Value>
  requires(sizeof(Value) == 4)
void sort_by_key(Target target, const Buffer<Key>& keys, const Buffer<Value>& values,
                 const WideSortOptions& options = {}) {
  detail::sort(target, detail::wide_sort(keys, values.bytes(), options));
}

}  // namespace gpuassay
