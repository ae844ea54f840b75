// See batch.hpp for what all computations promise.
#pragma once

#include <optional>

#include "gpuassay/batch.hpp"
#include "gpuassay/element.hpp"
#include "gpuassay/operator.hpp"

namespace gpuassay {

template <Element T>
struct ReduceOptions {
  Operator op = Builtin::add;
  /// Where to write the one element of the result. If not set, a buffer is allocated.
  std::optional<Buffer<T>> output{};
  Length length{};
};

namespace detail {

struct Reduce {
  ElementType type = ElementType::u32;
  Operator op{};
  Bytes input{};
  std::optional<Bytes> output{};
  std::optional<Bytes> length{};
  /// If set, each element of the input is first multiplied by the same element of this array.
  std::optional<Bytes> factors{};
};

Bytes reduce(Target target, const Reduce& reduce);

}  // namespace detail

/// Combines all the input's elements into one element. An empty input gives the identity. Floats
/// are summed as a tree of fixed shape, so the same input on the same device gives the same bits in
/// every run.
template <Element T>
Buffer<T> reduce(Target target, const Buffer<T>& input, const ReduceOptions<T>& options = {}) {
  return Buffer<T>(
      detail::reduce(target, {detail::element_type<T>, options.op, input.bytes(),
                              detail::bytes_of(options.output), detail::bytes_of(options.length)}));
}

}  // namespace gpuassay
