// Moving elements within the device's memory. See batch.hpp for what all computations promise.
#pragma once

#include <span>
#include <type_traits>

#include "gpuassay/batch.hpp"

namespace gpuassay {

template <class T>
struct GatherOptions {
  /// Where to write the result, one element for each index. If not set, a buffer is allocated.
  std::optional<Buffer<T>> output{};
  /// How many of the indices to use.
  Length length{};
};

struct ScatterOptions {
  /// How many of the values and indices to use.
  Length length{};
};

namespace detail {

void fill(Target target, const Bytes& output, std::span<const std::byte> value);
void copy(Target target, const Bytes& from, const Bytes& to, std::uint64_t item_size);

struct Indexed {
  std::uint64_t item_size = 4;
  Bytes values{};
  Bytes indices{};
  std::optional<Bytes> output{};
  std::optional<Bytes> length{};
};

Bytes gather(Target target, const Indexed& indexed);
void scatter(Target target, const Indexed& indexed);

}  // namespace detail

/// Sets every element to `value`.
template <class T>
  requires(sizeof(T) % 4 == 0 || sizeof(T) < 3)
void fill(Target target, const Buffer<T>& output, const std::type_identity_t<T>& value) {
  detail::fill(target, output.bytes(), std::as_bytes(std::span(&value, 1)));
}

/// Copies `from` into `to`, which must be as long.
template <class T>
void copy(Target target, const Buffer<T>& from, const Buffer<T>& to) {
  detail::copy(target, from.bytes(), to.bytes(), sizeof(T));
}

/// Element i of the result is `values[indices[i]]`. An index past the end gives all bits zero.
template <class T>
  requires(sizeof(T) % 4 == 0)
Buffer<T> gather(Target target, const Buffer<T>& values, const Buffer<std::uint32_t>& indices,
                 const GatherOptions<T>& options = {}) {
  return Buffer<T>(
      detail::gather(target, {sizeof(T), values.bytes(), indices.bytes(),
                              detail::bytes_of(options.output), detail::bytes_of(options.length)}));
}

/// Sets `output[indices[i]]` to `values[i]`, and leaves the rest of `output` alone. An index past
/// the end is skipped. If an index repeats, each 4 bytes of that element come from any one of its
/// values.
template <class T>
  requires(sizeof(T) % 4 == 0)
void scatter(Target target, const Buffer<T>& values, const Buffer<std::uint32_t>& indices,
             const Buffer<T>& output, const ScatterOptions& options = {}) {
  detail::scatter(target, {sizeof(T), values.bytes(), indices.bytes(), output.bytes(),
                           detail::bytes_of(options.length)});
}

}  // namespace gpuassay
