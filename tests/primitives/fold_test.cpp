// Scan and reduce.
#include <numeric>

#include "properties.hpp"
#include "support/mutation.hpp"

namespace gpuassay::test {
namespace {

template <class T, class Combine>
void matches_host(const Context& context, const std::vector<T>& values, const Operator& op,
                  T identity, const Combine& combine, bool in_place = false) {
  const AnyLength length(context, values.size());
  std::vector<T> sums(length.used + 1, identity);
  std::inclusive_scan(values.begin(), values.begin() + std::ssize(sums) - 1, sums.begin() + 1,
                      combine, identity);
  const Guarded<T> input(context, values);
  const Guarded<T> other(context, values);
  const Guarded<T>& output = in_place ? input : other;
  const Guarded<T> total(context, {T{}});
  const Guarded<T> reduced(context, {T{}});
  reduce(context, input.buffer(), {op, reduced.buffer(), length.option});
  const bool inclusive = any_flag();
  (inclusive ? inclusive_scan<T>
             : exclusive_scan<T>)(context, input.buffer(),
                                  {op, output.buffer(), total.buffer(), length.option});
  RC_ASSERT(total.read().front() == sums.back());
  RC_ASSERT(reduced.read().front() == sums.back());
  std::vector<T> expected = values;
  std::copy_n(sums.begin() + (inclusive ? 1 : 0), length.used, expected.begin());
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

void affine_maps_match_host(const Context& context, std::size_t length) {
  matches_host<std::uint32_t>(context, any_maps(length), affine_maps(), 1, compose_maps);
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

TEST_P(Fold, AScanWorksInPlace) {
  const Context context(options());
  holds(20, [&] {
    matches_host<std::uint32_t>(context, any_maps(any_length()), affine_maps(), 1, compose_maps,
                                /*in_place=*/true);
  });
}

TEST_P(Fold, AReductionRecomputesTilesThatNeverPublish) {
  const Context context(options(tiles_that_stay_silent("reduce")));
  holds(5, [&] {
    const Words maps = any_maps(any_from(50000, 200000));
    RC_ASSERT(context.download(reduce(context, context.upload(maps), {affine_maps()})).front() ==
              std::accumulate(maps.begin(), maps.end(), 1U, compose_maps));
  });
}

TEST_P(Fold, AReductionOfManyTilesTakesTwoLevels) {
  const Context context(options());
  const Words ones(257 * 16384 + 5, 1);
  EXPECT_EQ(context.download(reduce(context, context.upload(ones))).front(), ones.size());
}

TEST_P(Fold, TheFallbackCoversTilesThatNeverPublish) {
  const Context context(options(tiles_that_stay_silent("scan")));
  holds(10, [&] { affine_maps_match_host(context, any_from(50000, 200000)); });
}

TEST_P(Fold, LookingBackGoesOnPastOneWindowOfTiles) {
  const Context context(options(mutate("scan", "if lane == 0u { publish(tile, PREFIX,",
                                       "if lane == 0u && tile == 2u { publish(tile, PREFIX,")));
  holds(1, [&] {
    const Words maps = any_maps(140 * 16384 + 77);
    Words expected(maps.size());
    std::inclusive_scan(maps.begin(), maps.end(), expected.begin(), compose_maps);
    const auto found = inclusive_scan(context, context.upload(maps), {affine_maps()});
    RC_ASSERT(same_bits(context.download(found), expected));
  });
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
