// Prefix sums in one pass over memory. See batch.hpp for what all computations promise.
//
// Integer results are exact. Float sums are grouped by how workgroups happen to be scheduled, so
// their last bits can differ from run to run.
#pragma once

#include <optional>

#include "gpuassay/batch.hpp"
#include "gpuassay/element.hpp"
#include "gpuassay/operator.hpp"

namespace gpuassay {

template <Element T>
struct ScanOptions {
  Operator op = Builtin::add;
  /// Where to write the result. It must be as long as the input. It may be the input itself, which
  /// takes about half as long again. If not set, a buffer is allocated.
  std::optional<Buffer<T>> output{};
  /// If set, this one-element buffer gets all the input's elements combined.
  std::optional<Buffer<T>> total{};
  Length length{};
};

namespace detail {

struct Scan {
  ElementType type = ElementType::u32;
  bool inclusive = false;
  Operator op{};
  Bytes input{};
  std::optional<Bytes> output{};
  std::optional<Bytes> total{};
  std::optional<Bytes> length{};
};

Bytes scan(Target target, const Scan& scan);

}  // namespace detail

/// Element i of the result combines the input's elements before i; element 0 is the identity.
template <Element T>
Buffer<T> exclusive_scan(Target target, const Buffer<T>& input,
                         const ScanOptions<T>& options = {}) {
  return Buffer<T>(detail::scan(
      target,
      {detail::element_type<T>, false, options.op, input.bytes(), detail::bytes_of(options.output),
       detail::bytes_of(options.total), detail::bytes_of(options.length)}));
}

/// Element i of the result combines the input's elements up to and including i.
template <Element T>
Buffer<T> inclusive_scan(Target target, const Buffer<T>& input,
                         const ScanOptions<T>& options = {}) {
  return Buffer<T>(detail::scan(
      target,
      {detail::element_type<T>, true, options.op, input.bytes(), detail::bytes_of(options.output),
       detail::bytes_of(options.total), detail::bytes_of(options.length)}));
}

}  // namespace gpuassay
