// Keeping some of an array's elements, in their order. See batch.hpp for what all computations
// promise.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "gpuassay/batch.hpp"
#include "gpuassay/element.hpp"
#include "gpuassay/scalar.hpp"

namespace gpuassay {

/// A test written in WGSL. If the WGSL does not compile, the call throws shader_compile.
struct Predicate {
  /// A bool expression in `x`, the element, and `i`, its index. `T` names the element type.
  std::string condition;
  /// Numbers that `condition` uses by name.
  Scalars parameters{};
  /// Functions and constants that `condition` may use. Names that start with `user_` never clash
  /// with the library's.
  std::string declarations{};
};

/// Which elements to keep: those that pass a Predicate, or those whose flag is not zero.
using Criterion = std::variant<Predicate, Buffer<std::uint32_t>>;

template <Element T>
struct Selection {
  /// As long as the input. The first `count` elements are the ones that were kept.
  Buffer<T> values;
  /// One element. Pass it as the `length` of a later call, or download it.
  Buffer<std::uint32_t> count;
};

template <Element T>
struct SelectOptions {
  /// Where to write Selection::values and Selection::count. What is not set is allocated.
  std::optional<Buffer<T>> output{};
  std::optional<Buffer<std::uint32_t>> count{};
  /// If set, this gets the input's index of each element that is written to the output. It must be
  /// as long as the input.
  std::optional<Buffer<std::uint32_t>> indices{};
  Length length{};
};

template <Element T>
struct UniqueOptions {
  /// Where to write Selection::values and Selection::count. What is not set is allocated.
  std::optional<Buffer<T>> output{};
  std::optional<Buffer<std::uint32_t>> count{};
  /// If set, this gets the index at which each run starts, and then the end of the last run. These
  /// are offsets as segments.hpp takes them. It must have one element more than the input.
  std::optional<Buffer<std::uint32_t>> offsets{};
  Length length{};
};

namespace detail {

struct Select {
  ElementType type = ElementType::u32;
  /// If not set, the first element of each run is kept, and `indices` are the runs' offsets.
  std::optional<Criterion> criterion{};
  bool partitions = false;
  Bytes input{};
  std::optional<Bytes> output{};
  std::optional<Bytes> count{};
  std::optional<Bytes> indices{};
  std::optional<Bytes> length{};
};

/// Returns the values and the count.
std::pair<Bytes, Bytes> select(Target target, const Select& select);

template <Element T>
Selection<T> selection(Target target, const Buffer<T>& input, std::optional<Criterion> criterion,
                       bool partitions, const SelectOptions<T>& options) {
  auto [values, count] =
      select(target, {element_type<T>, std::move(criterion), partitions, input.bytes(),
                      bytes_of(options.output), bytes_of(options.count), bytes_of(options.indices),
                      bytes_of(options.length)});
  return {Buffer<T>(std::move(values)), Buffer<std::uint32_t>(std::move(count))};
}

}  // namespace detail

/// Writes the elements that meet `criterion` to the front of the output, and leaves the rest of the
/// output alone.
template <Element T>
Selection<T> select(Target target, const Buffer<T>& input, const Criterion& criterion,
                    const SelectOptions<T>& options = {}) {
  return detail::selection(target, input, criterion, false, options);
}

/// Like `select`, but the other elements follow the kept ones, also in their order.
template <Element T>
Selection<T> partition(Target target, const Buffer<T>& input, const Criterion& criterion,
                       const SelectOptions<T>& options = {}) {
  return detail::selection(target, input, criterion, true, options);
}

/// Keeps the first element of each run of neighbours that have the same bits. Sort first to remove
/// all repeats.
template <Element T>
Selection<T> unique(Target target, const Buffer<T>& input, const UniqueOptions<T>& options = {}) {
  return detail::selection<T>(target, input, std::nullopt, false,
                              {options.output, options.count, options.offsets, options.length});
}

}  // namespace gpuassay
