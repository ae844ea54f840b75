// A device that gets only the single-pass scan or subgroups wrong is not locked out.
#include <numeric>

#include "gpuassay/gpuassay.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"
#include "support/mutation.hpp"

namespace gpuassay::test {
namespace {

class ScanFallback : public OnBackend {
 protected:
  static Context open() { return Context(options(scan_with_a_broken_look_back())); }
};
GPUASSAY_ON_BACKENDS(ScanFallback);

TEST_P(ScanFallback, PassesTheSelfCheckAndReportsTheDefect) {
  const Context context = open();
  const SelfCheck& check = context.self_check();
  EXPECT_TRUE(check.ok());
  EXPECT_TRUE(check.single_pass_mismatch);
  EXPECT_THAT(describe(check), testing::HasSubstr("multi-pass"));
  EXPECT_FALSE(Context(options()).self_check().single_pass_mismatch);
}

TEST_P(ScanFallback, ScansAndSortsRightly) {
  const Context context = open();
  for (const std::size_t length : {0, 1, 16384, 16385, 300007}) {
    std::vector<std::uint32_t> words(length + 1);
    for (std::size_t i = 0; i < words.size(); ++i)
      words[i] = static_cast<std::uint32_t>(i * 2654435761U);
    const auto input = context.upload(words).slice(1, length);
    words.erase(words.begin());

    std::vector<std::uint32_t> sums(length);
    std::inclusive_scan(words.begin(), words.end(), sums.begin());
    const auto total = context.allocate<std::uint32_t>(1);
    EXPECT_EQ(context.download(inclusive_scan(context, input, {.total = total})), sums);
    EXPECT_EQ(context.download(total).front(), sums.empty() ? 0 : sums.back());

    sort(context, input);
    std::ranges::sort(words);
    EXPECT_EQ(context.download(input), words);
  }
}

TEST_P(ScanFallback, SelectsAndReducesRightly) {
  const Context context = open();
  std::vector<std::uint32_t> words(100000);
  std::iota(words.begin(), words.end(), 0);
  const auto input = context.upload(words);
  const auto odd = select(context, input, Predicate{"x % 2u == 1u"});
  EXPECT_THAT(context.download(odd.count), testing::ElementsAre(50000));
  EXPECT_THAT(context.download(reduce(context, odd.values, {.length = odd.count})),
              testing::ElementsAre(50000U * 50000));
}

TEST(SubgroupFallback, PassesTheSelfCheckAndAvoidsOnlySubgroups) {
  const Context context({.rewrite_shader = scan_with_broken_shuffles()});
  if (!context.adapter().has(Feature::subgroups)) GTEST_SKIP() << "the adapter has no subgroups";
  const SelfCheck& check = context.self_check();
  EXPECT_TRUE(check.ok());
  EXPECT_TRUE(check.subgroup_mismatch);
  EXPECT_FALSE(check.single_pass_mismatch);
  EXPECT_THAT(describe(check), testing::HasSubstr("without subgroups"));
  const auto ones = context.upload(std::vector<std::uint32_t>(40000, 1));
  EXPECT_EQ(context.download(inclusive_scan(context, ones)).back(), 40000U);
}

TEST_P(ScanFallback, KeepsTheOrderOfAnOperatorThatDoesNotCommute) {
  const Context context = open();
  std::vector<std::uint32_t> words(100000);
  words[5] = 1;
  words[40000] = 2;
  const CustomOperator last_set{"select(a, b, b != 0u)", "0u"};
  const auto found = context.download(inclusive_scan(context, context.upload(words), {last_set}));
  std::inclusive_scan(words.begin(), words.end(), words.begin(),
                      [](auto a, auto b) { return b != 0 ? b : a; });
  EXPECT_EQ(found, words);
}

}  // namespace
}  // namespace gpuassay::test
