#include "gpuassay/gpuassay.hpp"
#include "primitives/tuning.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"
#include "support/mutation.hpp"

namespace gpuassay::test {
namespace {

using testing::HasSubstr;

std::uint64_t tile_words(const Context& context) {
  return primitives::tuning_for(context.adapter().limits).scan.size() * 4;
}

SelfCheck::Mismatch mismatch_of(const Context& context) {
  EXPECT_FALSE(context.self_check().ok());
  return context.self_check().mismatch.value_or(SelfCheck::Mismatch{});
}

class SelfChecks : public OnBackend {};
GPUASSAY_ON_BACKENDS(SelfChecks);

TEST_P(SelfChecks, RunOnceAndOnlyWhenNeeded) {
  int compiled = 0;
  const Context context(
      options([&](std::string_view, const std::string& wgsl) { return ++compiled, wgsl; }));
  EXPECT_EQ(context.download(context.upload(std::vector{1.5F})), std::vector{1.5F});
  EXPECT_EQ(compiled, 0);
  const SelfCheck& first = context.self_check();
  const auto time = first.time;
  EXPECT_TRUE(first.ok());
  EXPECT_EQ(first.elements, 32 * tile_words(context) + 1);
  EXPECT_EQ(first.adapter.name, context.adapter().name);
  EXPECT_EQ(context.self_check().time, time);
}

TEST_P(SelfChecks, NameAWordThatWasNeverWritten) {
  const Context context(options(scan_that_skips_a_word()));
  const SelfCheck::Mismatch mismatch = mismatch_of(context);
  EXPECT_TRUE(mismatch.never_written);
  EXPECT_EQ(mismatch.output, "first scan");
  EXPECT_EQ(mismatch.index, 4096U);
  EXPECT_THAT([&] { exclusive_scan<float>(context, {}); },
              throws(ErrorCode::device_incorrect, "never written"));
}

TEST_P(SelfChecks, NameAWrongValue) {
  const Context context(options(scan_that_loses_the_carry()));
  const SelfCheck::Mismatch mismatch = mismatch_of(context);
  EXPECT_FALSE(mismatch.never_written);
  EXPECT_EQ(mismatch.index, tile_words(context));
  EXPECT_EQ(mismatch.actual, 0U);
  EXPECT_THAT([&] { exclusive_scan<float>(context, {}); },
              throws(ErrorCode::device_incorrect, "wrong value"));
}

TEST_P(SelfChecks, CoverTheTotal) {
  const Context context(options(mutate("scan", "total_skip] = ", "total_skip] = 1u + ")));
  EXPECT_EQ(mismatch_of(context).output, "first total");
}

TEST_P(SelfChecks, KeepNoVerdictAfterAnError) {
  bool broken = true;
  const Context context(
      options([&](std::string_view, const std::string& wgsl) { return broken ? "?" : wgsl; }));
  EXPECT_THAT([&] { context.self_check(); }, throws(ErrorCode::shader_compile));
  broken = false;
  EXPECT_TRUE(context.self_check().ok());
}

TEST(SelfCheckText, HintsAtTheKnownRemedyForWarp) {
  SelfCheck check{.adapter = {.name = "Microsoft Basic Render Driver"},
                  .mismatch = SelfCheck::Mismatch{}};
  EXPECT_THAT(describe(check), HasSubstr("1.0.21"));
  check.adapter.name = "Another";
  EXPECT_THAT(describe(check), testing::Not(HasSubstr("WARP")));
}

}  // namespace
}  // namespace gpuassay::test
