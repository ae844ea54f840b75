// Scan and reduce.
#include <numeric>

#include "properties.hpp"
#include "support/mutation.hpp"

namespace gpuassay::test {
namespace {

template <class T, class Combine>
void matches_host(const Context& context, const std::vector<T>& values, const Operator& op,
                  T identity, const Combine& combine) {
  std::vector<T> expected(values.size() + 1, identity);
  std::inclusive_scan(values.begin(), values.end(), expected.begin() + 1, combine, identity);
  const Guarded<T> input(context, values);
  const Guarded<T> output(context, values);
  const Guarded<T> total(context, {T{}});
  const Guarded<T> reduced(context, {T{}});
  const ScanOptions<T> options{op, output.buffer(), total.buffer()};
  const bool inclusive = any_flag();
  (inclusive ? inclusive_scan<T> : exclusive_scan<T>)(context, input.buffer(), options);
  reduce(context, input.buffer(), {op, reduced.buffer()});
  RC_ASSERT(total.read().front() == expected.back());
  RC_ASSERT(reduced.read().front() == expected.back());
  expected.erase(inclusive ? expected.begin() : expected.end() - 1);
  RC_ASSERT(std::ranges::equal(output.read(), expected));
}

/// Floats are small whole numbers, so that their sums are exact in any order.
template <class T>
void builtins_match_host(const Context& context) {
  using Limits = std::numeric_limits<T>;
  constexpr bool floats = std::is_floating_point_v<T>;
  const auto values = any_values<T>(any_length(), [](std::uint32_t bits) {
    return floats ? static_cast<T>(static_cast<int>(bits % 201) - 100) : static_cast<T>(bits);
  });
  const T highest = floats ? Limits::infinity() : Limits::max();
  switch (any_from(0, 2)) {
    case 0:
      return matches_host<T>(context, values, Builtin::add, 0, [](T a, T b) {
        return floats
                   ? a + b
                   : static_cast<T>(static_cast<std::uint32_t>(a) + static_cast<std::uint32_t>(b));
      });
    case 1:
      return matches_host<T>(context, values, Builtin::min, highest,
                             [](T a, T b) { return std::min(a, b); });
    default:
      return matches_host<T>(context, values, Builtin::max, floats ? -highest : Limits::min(),
                             [](T a, T b) { return std::max(a, b); });
  }
}

/// Composing x → m·x + c modulo 2^16, with m in the low half. It does not commute, and with m odd
/// it forgets nothing.
void affine_maps_match_host(const Context& context, std::size_t length) {
  const CustomOperator compose{"user_low(a * b) | (((a >> 16u) * b + (b >> 16u)) << 16u)", "1u",
                               "fn user_low(x: T) -> T { return x & 0xffffu; }"};
  matches_host<std::uint32_t>(
      context, any_values<std::uint32_t>(length, [](std::uint32_t bits) { return bits | 1; }),
      compose, 1, [](std::uint32_t a, std::uint32_t b) {
        return (a * b & 0xffff) | (((a >> 16) * b + (b >> 16)) << 16);
      });
}

class Fold : public OnBackend {};
GPUASSAY_ON_BACKENDS(Fold);

TEST_P(Fold, BuiltinOperatorsMatchTheHost) {
  const Context context(options());
  holds(25, [&] { builtins_match_host<std::uint32_t>(context); });
  holds(15, [&] { builtins_match_host<std::int32_t>(context); });
  holds(15, [&] { builtins_match_host<float>(context); });
}

TEST_P(Fold, AnOperatorNeedNotCommute) {
  const Context context(options());
  holds(25, [&] { affine_maps_match_host(context, any_length(200000)); });
}

TEST_P(Fold, TheFallbackCoversTilesThatNeverPublish) {
  // Two tiles in three stay silent, as if their workgroups were never scheduled again.
  const Context context(
      options(mutate("scan", "let bits = bitcast<u32>(value);",
                     "if tile % 3u != 0u { return; } let bits = bitcast<u32>(value);")));
  holds(10, [&] { affine_maps_match_host(context, any_from(50000, 200000)); });
}

TEST_P(Fold, LookingBackGoesOnPastOneWindowOfTiles) {
  const Context context(options(
      mutate("scan", "publish(tile, PREFIX,",
             "if tile == 2u { publish(tile, PREFIX, combine(prefix, scanned.total)); } // ")));
  holds(1, [&] { affine_maps_match_host(context, 140 * 16384 + 77); });
}

TEST_P(Fold, AFloatReductionRepeats) {
  const Context context(options());
  holds(3, [&] {
    const auto input = context.upload(any_values<float>(
        300000, [](std::uint32_t bits) { return 1 / static_cast<float>(bits % 999 + 1); }));
    RC_ASSERT(context.download(reduce(context, input)) == context.download(reduce(context, input)));
  });
}

TEST_P(Fold, ABadOperatorIsNamed) {
  const Context context(options());
  EXPECT_THAT(
      [&] {
        reduce(context, context.allocate<float>(4), {.op = CustomOperator{"a + nonsense", "0.0"}});
      },
      throws(ErrorCode::shader_compile, "nonsense"));
}

}  // namespace
}  // namespace gpuassay::test
