// Reducing and scanning many stretches of an array at once. See batch.hpp for what all computations
// promise.
//
// Segment s holds the values from `offsets[s]` up to, but not including, `offsets[s + 1]`. So there
// is one offset more than there are segments. Offsets must never decrease, or pass the end of the
// values. Checking that would mean waiting for the device, so bad offsets give a wrong result and
// no error. They never cause a write outside the output.
//
// The time does not depend on how the values are divided among the segments. Floats give the same
// bits in every run.
#pragma once

#include <optional>

#include "gpuassay/batch.hpp"
#include "gpuassay/element.hpp"
#include "gpuassay/operator.hpp"

namespace gpuassay {

template <Element T>
struct SegmentOptions {
  Operator op = Builtin::add;
  /// Where to write the result. If not set, a buffer is allocated.
  std::optional<Buffer<T>> output{};
  /// How many of the segments to use.
  Length length{};
};

/// What `reduce_by_key` found. Both arrays are as long as the input, and have `count` results.
template <Element Key, Element T>
struct Runs {
  Buffer<Key> keys;
  Buffer<T> values;
  /// One element. Pass it as the `length` of a later call, or download it.
  Buffer<std::uint32_t> count;
};

template <Element Key, Element T>
struct ReduceByKeyOptions {
  Operator op = Builtin::add;
  /// Where to write the result. If not set, its buffers are allocated.
  std::optional<Runs<Key, T>> output{};
  Length length{};
};

namespace detail {

enum class SegmentResult { total, exclusive_scan, inclusive_scan };

struct Segmented {
  ElementType type = ElementType::u32;
  SegmentResult result = SegmentResult::total;
  Operator op{};
  Bytes values{};
  Bytes offsets{};
  std::optional<Bytes> output{};
  std::optional<Bytes> length{};
};

Bytes segmented(Target target, const Segmented& segmented);

template <Element T>
Buffer<T> segmented(Target target, SegmentResult result, const Buffer<T>& values,
                    const Buffer<std::uint32_t>& offsets, const SegmentOptions<T>& options) {
  return Buffer<T>(
      segmented(target, {element_type<T>, result, options.op, values.bytes(), offsets.bytes(),
                         bytes_of(options.output), bytes_of(options.length)}));
}

struct RunBytes {
  Bytes keys{};
  Bytes values{};
  Bytes count{};
};

struct ReduceByKey {
  /// The type of the values.
  ElementType type = ElementType::u32;
  Operator op{};
  Bytes keys{};
  Bytes values{};
  std::optional<RunBytes> output{};
  std::optional<Bytes> length{};
};

RunBytes reduce_by_key(Target target, const ReduceByKey& reduce);

}  // namespace detail

/// Element s of the result combines the values of segment s. An empty segment gives the identity.
template <Element T>
Buffer<T> segmented_reduce(Target target, const Buffer<T>& values,
                           const Buffer<std::uint32_t>& offsets,
                           const SegmentOptions<T>& options = {}) {
  return detail::segmented(target, detail::SegmentResult::total, values, offsets, options);
}

/// Scans each segment by itself, as `exclusive_scan` would. The result is as long as `values`, and
/// its elements outside all segments are left alone.
template <Element T>
Buffer<T> segmented_exclusive_scan(Target target, const Buffer<T>& values,
                                   const Buffer<std::uint32_t>& offsets,
                                   const SegmentOptions<T>& options = {}) {
  return detail::segmented(target, detail::SegmentResult::exclusive_scan, values, offsets, options);
}

/// The same, as `inclusive_scan` would.
template <Element T>
Buffer<T> segmented_inclusive_scan(Target target, const Buffer<T>& values,
                                   const Buffer<std::uint32_t>& offsets,
                                   const SegmentOptions<T>& options = {}) {
  return detail::segmented(target, detail::SegmentResult::inclusive_scan, values, offsets, options);
}

/// For each run of neighbouring keys that have the same bits, gives the key and its values
/// combined. Use `sort_by_key` first to get one result for each distinct key.
template <Element Key, Element T>
Runs<Key, T> reduce_by_key(Target target, const Buffer<Key>& keys, const Buffer<T>& values,
                           const ReduceByKeyOptions<Key, T>& options = {}) {
  detail::ReduceByKey request{
      detail::element_type<T>, options.op,   keys.bytes(),
      values.bytes(),          std::nullopt, detail::bytes_of(options.length)};
  if (const auto& runs = options.output)
    request.output = {runs->keys.bytes(), runs->values.bytes(), runs->count.bytes()};
  const detail::RunBytes runs = detail::reduce_by_key(target, request);
  return {Buffer<Key>(runs.keys), Buffer<T>(runs.values), Buffer<std::uint32_t>(runs.count)};
}

}  // namespace gpuassay
