// Seeded property tests. RapidCheck draws and shrinks the lengths, offsets and options; the bulk
// data comes from a seed that it draws too.
#pragma once

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "gpuassay/gpuassay.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

namespace gpuassay::test {

using Words = std::vector<std::uint32_t>;
using Floats = std::vector<float>;

template <class Property>
void holds(int cases, const Property& property) {
  const rc::detail::TestParams parameters{.seed = 20260101, .maxSuccess = cases};
  rc::detail::TestListenerAdapter silent;
  const auto result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters, silent);
  if (result.template is<rc::detail::SuccessResult>()) return;
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  ADD_FAILURE() << message.str();
}

/// From `low` to `high`, both included.
template <class T>
T any_from(T low, T high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<T>(low, high + 1));
}

inline bool any_flag() { return any_from(0, 1) == 1; }

/// Tiny, next to a multiple of some tile, or anything.
inline std::size_t any_length(std::size_t most = 70000) {
  switch (any_from(0, 2)) {
    case 0: return any_from<std::size_t>(0, 5);
    case 1: return 1024 * any_from<std::size_t>(1, most / 1024) + any_from<std::size_t>(0, 2) - 1;
    default: return any_from<std::size_t>(0, most);
  }
}

template <class T, class Make>
std::vector<T> any_values(std::size_t count, const Make& make) {
  std::mt19937 random(any_from(0, 1000));
  std::vector<T> values(count);
  for (T& value : values) value = make(static_cast<std::uint32_t>(random()));
  return values;
}

/// `values` on the device, often as a slice that is not aligned, between guards that must survive.
template <class T>
class Guarded {
 public:
  Guarded(const Context& context, const std::vector<T>& values)
      : context_(context), count_(values.size()) {
    std::vector<T> all(lead_ + count_ + 5);
    std::ranges::fill(std::as_writable_bytes(std::span(all)), guard);
    std::ranges::copy(values, all.begin() + static_cast<std::ptrdiff_t>(lead_));
    whole_ = context.upload(all);
  }

  Buffer<T> buffer() const { return whole_.slice(lead_, count_); }

  std::vector<T> read() const {
    const std::vector<T> all = context_.download(whole_);
    for (const auto guards : {std::span(all).first(lead_), std::span(all).last(5)}) {
      RC_ASSERT(
          std::ranges::all_of(std::as_bytes(guards), [](std::byte byte) { return byte == guard; }));
    }
    return context_.download(buffer());
  }

 private:
  /// All ones, which is NaN as a float or a half.
  static constexpr std::byte guard{0xff};

  const Context& context_;
  std::size_t count_;
  std::size_t lead_ = any_flag() ? 128 : any_from<std::size_t>(0, 70);
  Buffer<T> whole_;
};

/// The option `length` for an array of `size` elements: not set, anywhere inside, or past the end.
struct AnyLength {
  AnyLength(const Context& context, std::size_t size) : used(size) {
    if (any_flag()) return;
    const auto given = *rc::gen::element<std::size_t>(0, any_from<std::size_t>(0, size),
                                                      any_from<std::size_t>(0, size), 0xffffffff);
    used = std::min(size, given);
    option = Guarded(context, Words{static_cast<std::uint32_t>(given)}).buffer();
  }

  std::size_t used;
  Length option;
};

inline Words any_words(std::size_t count, std::uint32_t mask = ~0U) {
  return any_values<std::uint32_t>(count, [=](std::uint32_t bits) { return bits & mask; });
}

/// Small whole numbers, so that sums are exact in any order.
inline Floats any_floats(std::size_t count) {
  return any_values<float>(count,
                           [](std::uint32_t bits) { return static_cast<float>(bits % 9) - 4; });
}

/// The offsets of segments that are all empty, short or middling, often with a few long ones among
/// them. Some long ones end close to where a tile does.
inline Words any_offsets(std::size_t segments) {
  const std::uint32_t typical = *rc::gen::element(1U, 3U, 40U);
  const bool skewed = any_flag();
  Words offsets = any_values<std::uint32_t>(segments + 1, [&](std::uint32_t bits) {
    const std::array long_ones{129U, 2176U, 2175U, 3200U, 9001U, 700U};
    return skewed && bits % (segments < 9 ? 7 : 900) < long_ones.size() ? long_ones.at(bits / 8 % 6)
                                                                        : bits / 8 % typical;
  });
  std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), 0U);
  return offsets;
}

/// Composes x → m·x + c modulo 2^16, with m in the low half. It does not commute, and with m odd it
/// forgets nothing.
inline CustomOperator affine_maps() {
  return {"user_low(a * b) | (((a >> 16u) * b + (b >> 16u)) << 16u)", "1u",
          "fn user_low(x: T) -> T { return x & 0xffffu; }"};
}

inline std::uint32_t compose_maps(std::uint32_t a, std::uint32_t b) {
  return (a * b & 0xffff) | (((a >> 16) * b + (b >> 16)) << 16);
}

inline Words any_maps(std::size_t count) {
  return any_values<std::uint32_t>(count, [](std::uint32_t bits) { return bits | 1; });
}

/// A key's rank among all the keys of its type.
template <class Key>
std::uint64_t rank_of(Key key) {
  using Bits = std::conditional_t<sizeof(Key) == 8, std::uint64_t, std::uint32_t>;
  constexpr Bits half = Bits{1} << (sizeof(Key) * 8 - 1);
  if constexpr (std::is_floating_point_v<Key>) {
    const Bits magnitude = std::bit_cast<Bits>(key) % half;
    return std::signbit(key) ? half - 1 - magnitude : half + magnitude;
  } else {
    return static_cast<Bits>(static_cast<Bits>(key) + (std::is_signed_v<Key> ? half : 0));
  }
}

/// Whether two arrays hold the same bits. RapidCheck would print all of them.
template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

}  // namespace gpuassay::test
