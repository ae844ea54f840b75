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
  /// One element. A new buffer if left out.
  std::optional<Buffer<T>> output{};
};

namespace detail {

struct Reduce {
  ElementType type = ElementType::u32;
  Operator op{};
  Bytes input{};
  std::optional<Bytes> output{};
};

Bytes reduce(Target target, const Reduce& reduce);

}  // namespace detail

/// One element that combines all of the input's; the identity if it has none. Floats are summed as
/// a tree of fixed shape, so the same input on the same device gives the same bits in every run.
template <Element T>
Buffer<T> reduce(Target target, const Buffer<T>& input, const ReduceOptions<T>& options = {}) {
  return Buffer<T>(detail::reduce(target, {detail::element_type<T>, options.op, input.bytes(),
                                           detail::bytes_of(options.output)}));
}

}  // namespace gpuassay
