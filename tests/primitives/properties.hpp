// Seeded property tests. RapidCheck draws and shrinks the lengths, offsets and options; the bulk
// data comes from a seed that it draws too.
#pragma once

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <random>

#include "gpuassay/gpuassay.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

namespace gpuassay::test {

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

/// Whether two arrays hold the same bits. RapidCheck would print all of them.
template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

}  // namespace gpuassay::test
