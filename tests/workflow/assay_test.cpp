// The public run, check and compare.
#include "gpuassay/assay.hpp"

#include "support/errors.hpp"
#include "support/mutation.hpp"
#include "support/stored.hpp"

namespace gpuassay::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

RunOptions two_quick_rows() {
  return {
      .benchmarks = {"f32-fma-scalar", "write-linear"}, .quick = true, .memory_budget = 64 << 20};
}

Result stored_result(const std::string& name) {
  return Result::from_json(read_file(stored_path(name)));
}

TEST(PublicRun, CallsBackWithEachRowAndGivesAResultFile) {
  RunOptions options = two_quick_rows();
  std::map<std::string, std::optional<double>> heard;
  options.on_row = [&](const Measurement& row) { heard[row.id] = row.value; };
  const Result result = run(Context(), options);
  EXPECT_TRUE(result.ok()) << result.failure();
  ASSERT_EQ(result.rows().size(), 2);
  for (const Measurement& row : result.rows()) {
    EXPECT_EQ(row.status, "ok");
    EXPECT_GT(row.sustained, 0);
    EXPECT_GE(row.value, row.sustained);
    EXPECT_EQ(heard[row.id], row.value);
    EXPECT_EQ(Result::from_json(result.to_json()).value(row.id), row.value);
  }
}

TEST(PublicRun, KeepsWhatWasFinishedWhenStopped) {
  std::stop_source source;
  RunOptions options = two_quick_rows();
  options.stop = source.get_token();
  options.on_row = [&](const Measurement&) { source.request_stop(); };
  const Context context;
  const Result result = run(context, options);
  EXPECT_FALSE(result.ok());
  EXPECT_EQ(result.failure(), "interrupted");
  EXPECT_THAT(result.rows(), testing::UnorderedElementsAre(Field(&Measurement::status, "ok"),
                                                           Field(&Measurement::status, "not_run")));
  EXPECT_THAT(run(context, options).rows(), testing::Each(Field(&Measurement::status, "not_run")));
  EXPECT_TRUE(run(context, two_quick_rows()).ok());
}

TEST(PublicRun, ReturnsAWrongAnswerWithNoValue) {
  const Context context({.rewrite_shader = mutate("write-linear", "= v0;", "= vec4u(1u);")});
  const Result result = run(context, two_quick_rows());
  EXPECT_FALSE(result.ok());
  EXPECT_THAT(result.rows(), Contains(Field(&Measurement::status, "wrong")));
  EXPECT_FALSE(result.value("write-linear"));
  EXPECT_TRUE(result.value("f32-fma-scalar"));
}

TEST(PublicRun, ReturnsAFailedSelfCheck) {
  const Result result =
      run(Context({.rewrite_shader = scan_that_loses_the_carry()}), two_quick_rows());
  EXPECT_FALSE(result.ok());
  EXPECT_THAT(result.failure(), HasSubstr("self-check"));
}

TEST(PublicRun, ThrowsBadOptionsAndWhatACallbackThrows) {
  const Context context;
  EXPECT_THAT([&] { run(context, {.benchmarks = {"nothing"}}); },
              throws(ErrorCode::invalid_argument, "matches no"));
  EXPECT_THAT([&] { run(context, {.memory_budget = 1}); },
              throws(ErrorCode::invalid_argument, "memory_budget"));
  RunOptions options = two_quick_rows();
  options.on_row = [](const Measurement&) { throw std::range_error("mine"); };
  EXPECT_THAT([&] { run(context, options); }, testing::ThrowsMessage<std::range_error>("mine"));
}

TEST(PublicCheck, CallsBackAndCanBeStopped) {
  const Context context;
  std::vector<std::string> heard;
  CheckOptions options{.checks = {"barriers", "atomics"},
                       .on_check = [&](const CheckResult& one) { heard.push_back(one.id); }};
  EXPECT_TRUE(check(context, options).ok());
  EXPECT_THAT(heard, testing::UnorderedElementsAre("self-check", "barriers", "atomics"));

  std::stop_source source;
  options.stop = source.get_token();
  options.on_check = [&](const CheckResult&) { source.request_stop(); };
  const Result stopped = check(context, options);
  EXPECT_FALSE(stopped.ok());
  EXPECT_THAT(stopped.checks(), Contains(Field(&CheckResult::status, "skipped")));
}

TEST(PublicCheck, ReportsTheScanFallbackAsADeviation) {
  const Result result =
      check(Context({.rewrite_shader = scan_with_a_broken_look_back()}), {{"barriers"}});
  EXPECT_TRUE(result.ok());
  EXPECT_EQ(result.checks().front().status, "deviation");
  EXPECT_THAT(result.to_json(), HasSubstr("multi-pass"));
}

TEST(PublicCompare, FindsASlowdownBetweenStoredResults) {
  const Result before = stored_result("run");
  EXPECT_EQ(compare(before, stored_result("run-again")).regressions, 0);
  const Result slowed = stored_result("run-slowed");
  EXPECT_EQ(compare(before, slowed, {.common = true}).regressions, 1);
  EXPECT_EQ(compare(before, slowed, {.benchmarks = {"f32-*"}}).regressions, 1);
  EXPECT_EQ(compare(before, slowed, {.threshold = 0.5, .benchmarks = {"f32-*"}}).regressions, 0);
  EXPECT_THAT(compare(before, slowed, {.benchmarks = {"f32-fma-scalar"}}).rows,
              ElementsAre(Field(&Comparison::Row::id, "f32-fma-scalar")));
}

TEST(PublicResult, OpensEachKindOfStoredFileAndNothingElse) {
  for (const char* name : {"run", "sweep", "kernel", "check", "soak"}) {
    const Result result = stored_result(name);
    EXPECT_GT(result.rows().size() + result.checks().size(), 0) << name;
  }
  EXPECT_THAT([] { Result::from_json("{}"); }, throws(ErrorCode::invalid_argument));
}

}  // namespace
}  // namespace gpuassay::test
