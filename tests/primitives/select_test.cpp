// select, partition and unique.
#include "properties.hpp"
#include "support/mutation.hpp"

namespace gpuassay::test {
namespace {

constexpr std::uint32_t untouched = 0xfeedface;

enum class Way { predicate, flags };

void selection_matches_host(const Context& context, Way way, bool partitions,
                            std::size_t size = any_length(40000)) {
  const Floats values = any_floats(size);
  const AnyLength length(context, size);
  // The limits keep nothing, some and everything.
  const float limit = *rc::gen::element(-9.0F, -3.5F, 0.5F, 9.0F);
  const std::uint32_t spared = any_from(0U, 5U);
  Words flags(size);
  for (std::uint32_t i = 0; i < size; ++i) flags[i] = values[i] < limit || i == spared ? i + 1 : 0;

  Words order(length.used);
  std::iota(order.begin(), order.end(), 0);
  const std::size_t kept = length.used - std::ranges::stable_partition(order, [&](auto i) {
                                           return flags[i] != 0;
                                         }).size();
  if (!partitions) order.resize(kept);
  Floats expected(size, 99);
  std::ranges::transform(order, expected.begin(), [&](std::uint32_t i) { return values[i]; });
  order.resize(size, untouched);

  const Guarded output(context, Floats(size, 99));
  const Guarded count(context, Words{untouched});
  const Guarded indices(context, Words(size, untouched));
  const Criterion criterion =
      way == Way::flags ? Criterion(Guarded(context, flags).buffer())
                        : Predicate{"user_under(x, limit) || i == spared",
                                    {{"limit", limit}, {"spared", spared}},
                                    "fn user_under(a: T, b: T) -> bool { return a < b; }"};
  (partitions ? partition<float>
              : select<float>)(context, Guarded(context, values).buffer(), criterion,
                               {output.buffer(), count.buffer(), indices.buffer(), length.option});
  RC_ASSERT(count.read().front() == kept);
  RC_ASSERT(same_bits(output.read(), expected));
  RC_ASSERT(same_bits(indices.read(), order));
}

void unique_matches_host(const Context& context, std::size_t size = any_length(40000)) {
  const std::uint32_t run = *rc::gen::element(1U, 2U, 30U, 20000U);
  Words values =
      any_values<std::uint32_t>(size, [&](std::uint32_t bits) { return bits % run == 0; });
  std::partial_sum(values.begin(), values.end(), values.begin(), std::bit_xor());
  const AnyLength length(context, size);
  Words firsts;
  Words starts;
  for (std::uint32_t i = 0; i < length.used; ++i) {
    if (i > 0 && values[i] == values[i - 1]) continue;
    firsts.push_back(values[i]);
    starts.push_back(i);
  }
  starts.push_back(static_cast<std::uint32_t>(length.used));
  starts.resize(size + 1, untouched);

  const Guarded offsets(context, Words(size + 1, untouched));
  const auto found = unique(context, Guarded(context, values).buffer(),
                            {.offsets = offsets.buffer(), .length = length.option});
  RC_ASSERT(context.download(found.count).front() == firsts.size());
  RC_ASSERT(same_bits(context.download(found.values.slice(0, firsts.size())), firsts));
  RC_ASSERT(same_bits(offsets.read(), starts));
}

class Select : public OnBackend {};
GPUASSAY_ON_BACKENDS(Select);

TEST_P(Select, MatchesTheHost) {
  const Context context(options());
  for (const Way way : {Way::predicate, Way::flags})
    holds(25, [&] { selection_matches_host(context, way, false); });
}

TEST_P(Select, APartitionMatchesTheHost) {
  const Context context(options());
  for (const Way way : {Way::predicate, Way::flags})
    holds(25, [&] { selection_matches_host(context, way, true); });
}

TEST_P(Select, UniqueMatchesTheHost) {
  const Context context(options());
  holds(40, [&] { unique_matches_host(context); });
}

TEST(Selects, RecountTilesThatNeverPublish) {
  const Context context({.rewrite_shader = tiles_that_stay_silent("select")});
  holds(4, [&] {
    selection_matches_host(context, Way::predicate, false, 70000);
    selection_matches_host(context, Way::flags, false, 70000);
    unique_matches_host(context, 70000);
  });
}

TEST(Selects, NameEachMistake) {
  const Context context;
  const auto input = context.allocate<float>(4);
  const auto invalid = [](const char* text) { return throws(ErrorCode::invalid_argument, text); };
  EXPECT_THAT([&] { select(context, input, Predicate{"x > nonsense"}); },
              throws(ErrorCode::shader_compile, "nonsense"));
  EXPECT_THAT([&] { select(context, input, Predicate{"x > 0", {{"x", 1.0}}}); },
              invalid("cannot be named x"));
  EXPECT_THAT([&] { select(context, input, Predicate{"i > n", {{"n", 1ULL << 32}}}); },
              invalid("the parameter n has the type u32, which cannot hold 4294967296"));
  EXPECT_THAT([&] { partition(context, input, context.allocate<std::uint32_t>(3)); },
              invalid("partition: the array of flags has 3 elements and needs 4"));
  EXPECT_THAT([&] { unique(context, input, {.output = input}); }, invalid("overlaps the input"));
}

}  // namespace
}  // namespace gpuassay::test
