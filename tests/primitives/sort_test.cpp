#include <bit>
#include <cmath>
#include <numeric>

#include "properties.hpp"

namespace gpuassay::test {
namespace {

/// A key's rank among all 2^32 keys of its type.
template <class Key>
std::uint64_t rank_of(Key key) {
  if constexpr (std::is_floating_point_v<Key>) {
    const std::uint64_t magnitude = std::bit_cast<std::uint32_t>(key) & 0x7fffffff;
    return std::signbit(key) ? 0x7fffffff - magnitude : 0x80000000 + magnitude;
  } else {
    return std::int64_t{key} - std::numeric_limits<Key>::min();
  }
}

template <class Key>
void sort_matches_host(const Context& context) {
  // The masks make equal keys, digits that all keys share, and keys equal to the filling of a tile.
  const std::uint32_t mask = *rc::gen::element(~0U, 0x80000003U, 0x00ff0f00U, 0U);
  const std::uint32_t flip = *rc::gen::element(0U, ~0U, 0x7fffffffU);
  const auto keys = any_values<Key>(any_length(30000), [&](std::uint32_t bits) {
    return std::bit_cast<Key>((bits & mask) ^ flip);
  });
  SortOptions options{.descending = any_flag()};
  if (any_flag()) {
    options.begin_bit = any_from(0U, 32U);
    options.end_bit = any_from(options.begin_bit, 32U);
  }

  std::vector<std::uint32_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  const Guarded<Key> device_keys(context, keys);
  const Guarded<std::uint32_t> device_order(context, order);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) {
    const std::uint64_t compared =
        rank_of(keys[i]) % (std::uint64_t{1} << options.end_bit) >> options.begin_bit;
    return options.descending ? ~compared : compared;
  });
  std::vector<Key> expected(keys.size());
  std::ranges::transform(order, expected.begin(), [&](std::uint32_t i) { return keys[i]; });

  if (any_flag()) {
    sort_by_key(context, device_keys.buffer(), device_order.buffer(), options);
    RC_ASSERT(same_bits(device_order.read(), order));
  } else {
    sort(context, device_keys.buffer(), options);
  }
  RC_ASSERT(same_bits(device_keys.read(), expected));
}

class Sort : public OnBackend {};
GPUASSAY_ON_BACKENDS(Sort);

TEST_P(Sort, IntegersMatchAStableSortOnTheHost) {
  const Context context(options());
  holds(40, [&] { sort_matches_host<std::uint32_t>(context); });
  holds(40, [&] { sort_matches_host<std::int32_t>(context); });
}

TEST_P(Sort, FloatsMatchAStableSortOnTheHost) {
  const Context context(options());
  holds(40, [&] { sort_matches_host<float>(context); });
}

TEST(Sorts, PutNanAndMinusZeroWhereTheHeaderSays) {
  const Context context;
  const auto keys =
      context.upload(std::vector<float>{0.0F, NAN, -1, INFINITY, -0.0F, -NAN, 2, -INFINITY});
  sort(context, keys);
  EXPECT_TRUE(same_bits<float>(context.download(keys),
                               {-NAN, -INFINITY, -1, -0.0F, 0.0F, 2, INFINITY, NAN}));
}

TEST(Sorts, RefuseABadBitRangeAndUnequalLengths) {
  const Context context;
  const auto keys = context.allocate<float>(4);
  EXPECT_THAT([&] { sort(context, keys, {.end_bit = 33}); },
              throws(ErrorCode::invalid_argument, "bit range"));
  EXPECT_THAT([&] { sort_by_key(context, keys, context.allocate<float>(5)); },
              throws(ErrorCode::invalid_argument, "has 5 elements and needs 4"));
}

}  // namespace
}  // namespace gpuassay::test
