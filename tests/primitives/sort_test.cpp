#include "primitives/sort/sort.hpp"

#include <numeric>

#include "primitives/engine.hpp"
#include "properties.hpp"
#include "support/mutation.hpp"

namespace gpuassay::test {
namespace {

/// The masks make equal keys, digits that all keys share, and keys with the highest digits.
template <class Key>
std::vector<Key> any_keys(std::size_t count) {
  Words words = any_words(count * sizeof(Key) / 4);
  for (std::size_t part = 0; part < sizeof(Key) / 4; ++part) {
    const std::uint32_t mask = *rc::gen::element(~0U, ~0U, 0x80000003U, 0x00ff0f00U, 0x3ff0U, 0U);
    const std::uint32_t flip = *rc::gen::element(0U, ~0U, 0x7fffffffU);
    for (std::size_t i = part; i < words.size(); i += sizeof(Key) / 4)
      words[i] = (words[i] & mask) ^ flip;
  }
  std::vector<Key> keys(count);
  std::ranges::copy(std::as_bytes(std::span(words)),
                    std::as_writable_bytes(std::span(keys)).begin());
  return keys;
}

template <class Key>
void sort_matches_host(const Context& context) {
  const std::vector<Key> keys = any_keys<Key>(any_length(30000));
  const AnyLength length(context, keys.size());
  std::conditional_t<WideKey<Key>, WideSortOptions, SortOptions> options{.descending = any_flag(),
                                                                         .length = length.option};
  if (any_flag()) {
    options.begin_bit = any_from(0U, options.end_bit);
    options.end_bit = any_from(options.begin_bit, options.end_bit);
  }

  Words order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  const Guarded<Key> device_keys(context, keys);
  const Guarded<std::uint32_t> device_order(context, order);
  std::ranges::stable_sort(std::span(order).first(length.used), {}, [&](std::uint32_t i) {
    const unsigned bits = options.end_bit - options.begin_bit;
    const std::uint64_t compared =
        bits == 0 ? 0 : rank_of(keys[i]) >> options.begin_bit << (64 - bits);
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

/// Ranks by arrival, on a device that may serve atomics in any order.
template <class Key>
void sort_by_arrival_matches_host(const Context& context) {
  const std::vector<Key> keys = any_keys<Key>(any_length(12000));
  Words order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  const Buffer<Key> sorted = context.upload(keys);
  const Buffer<std::uint32_t> moved = context.upload(order);
  const bool descending = any_flag();
  detail::Sort sort{.type = detail::ElementType::f32,
                    .options = {.descending = descending, .end_bit = sizeof(Key) * 8},
                    .keys = sorted.bytes(),
                    .wide = WideKey<Key>};
  if (any_flag()) sort.values = moved.bytes();
  primitives::Recorder recorder(context.engine().checked_device(), context.engine().scratch());
  record_sort(recorder, sort, sort.keys, primitives::Ranking::arrival);
  recorder.device().submit(recorder.commands);

  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) {
    return descending ? ~rank_of(keys[i]) : rank_of(keys[i]);
  });
  std::vector<Key> expected(keys.size());
  std::ranges::transform(order, expected.begin(), [&](std::uint32_t i) { return keys[i]; });
  RC_ASSERT(same_bits(context.download(sorted), expected));
  if (sort.values) RC_ASSERT(same_bits(context.download(moved), order));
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

TEST_P(Sort, WideKeysMatchAStableSortOnTheHost) {
  const Context context(options());
  holds(15, [&] { sort_matches_host<std::uint64_t>(context); });
  holds(15, [&] { sort_matches_host<std::int64_t>(context); });
  holds(25, [&] { sort_matches_host<double>(context); });
}

// Lavapipe runs each subgroup of 8 lanes up to the next barrier, so its tiles do need repairs.
TEST(Sorts, RepairWhatArrivesOutOfOrder) {
  const Context context;
  holds(16, [&] { sort_by_arrival_matches_host<float>(context); });
  holds(16, [&] { sort_by_arrival_matches_host<double>(context); });
  if (context.adapter().type != AdapterType::cpu) return;
  EXPECT_FALSE(primitives::arrives_in_order(context.engine().device(), {detail::ElementType::f32}));
}

TEST(Sorts, SkipTheDigitsThatAllKeysShare) {
  // A pass that ranks by a digit above bit 15 loses its keys.
  const Context context(
      {.rewrite_shader = mutate("sort_scatter", "let own_digit =",
                                "if parameters.shift > 15u { return; } let own_digit =")});
  const auto sorts = [&](std::uint32_t step) {
    const auto keys =
        context.upload(Words{0xab000000 + 600 * step, 0xab000000, 0xab000000 + 7 * step});
    sort(context, keys);
    return std::ranges::is_sorted(context.download(keys));
  };
  EXPECT_TRUE(sorts(1));
  EXPECT_FALSE(sorts(1 << 14));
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
