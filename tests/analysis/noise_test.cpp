// No conclusion is drawn from noise.
#include <gmock/gmock.h>

#include <random>

#include "analysis/comparison.hpp"
#include "analysis/findings.hpp"
#include "analysis/memory_levels.hpp"
#include "analysis/ranking.hpp"
#include "report/comparison_table.hpp"
#include "support/stored.hpp"

namespace gpuassay::analysis {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

measure::Row sampled(const std::string& id, std::vector<double> ns) {
  return {.id = id,
          .group = "layout",
          .status = measure::Status::ok,
          .work_per_sample = 1,
          .series = {.kept = {std::move(ns)}}};
}

TEST(Noise, BestIsNeverWorseThanSustained) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    measure::Row row = sampled("a", std::vector<double>(1 + random() % 6));
    row.series.set_aside.ns.resize(random() % 4);
    for (auto* times : {&row.series.kept.ns, &row.series.set_aside.ns})
      std::ranges::generate(*times, [&] { return 100 + random() % 200; });
    const measure::Figures rate = row.figures().value_or(measure::Figures{0, 1});
    ASSERT_GE(rate.value, rate.sustained);
  }
}

TEST(Noise, AWinnerIsComparedWithTheRunnerUp) {
  EXPECT_THAT(findings(std::vector{sampled("slow", {900, 900}), sampled("fast", {100, 100}),
                                   sampled("next", {150, 150})}),
              ElementsAre("Layout: fast wins, 1.50× as fast as next."));
}

TEST(Noise, AGapWithinItIsNoFinding) {
  EXPECT_THAT(findings(std::vector{sampled("a", {100, 101, 160, 170}), sampled("b", {130, 131})}),
              ElementsAre("Too noisy to judge: layout."));
}

TEST(Noise, AGapFarBeyondItIsStatedAsABound) {
  EXPECT_THAT(findings(std::vector{sampled("a", {100, 101, 125, 130}), sampled("b", {900, 900})}),
              ElementsAre(HasSubstr("a wins, at least")));
}

TEST(Noise, RowsThatAgreeByChanceOnABusyMachineAreNoFinding) {
  std::vector rows{sampled("a", {100, 100}), sampled("b", {130, 130})};
  EXPECT_THAT(findings(rows), ElementsAre(HasSubstr("a wins")));
  for (const char* id : {"c", "d"}) rows.emplace_back(sampled(id, {100, 150})).group = "other";
  EXPECT_THAT(findings(rows), ElementsAre("Too noisy to judge: layout."));
}

TEST(Noise, AWinnerMustLeadInItsSlowSamplesToo) {
  const measure::Row rival = sampled("b", {2087, 2090, 2090});
  EXPECT_THAT(findings(std::vector{sampled("a", {1999, 2001, 2010}), rival}),
              ElementsAre(HasSubstr("a wins")));
  EXPECT_THAT(findings(std::vector{sampled("a", {1999, 2001, 2129}), rival}),
              testing::Not(testing::Contains(HasSubstr("wins"))));
  EXPECT_THAT(findings(std::vector{sampled("a", {1296, 1304, 1305, 1573, 1720}),
                                   sampled("b", {1720, 1789})}),
              ElementsAre("Too noisy to judge: layout."));
}

TEST(Noise, ASmallLeadNeedsThreeSamples) {
  EXPECT_THAT(findings(std::vector{sampled("a", {2006, 2010}), sampled("b", {2089, 2090})}),
              ElementsAre("Layout: a and b are equally fast within 10%."));
  EXPECT_THAT(
      findings(std::vector{sampled("a", {2006, 2010, 2010}), sampled("b", {2089, 2090, 2090})}),
      ElementsAre("Layout: a wins, 1.04× as fast as b."));
}

TEST(Noise, OneSlowSampleAmongManyDoesNotCostAWin) {
  std::vector<double> ns(12, 100);
  ns.back() = 400;
  EXPECT_THAT(findings(std::vector{sampled("a", ns), sampled("b", {130, 130})}),
              ElementsAre(HasSubstr("a wins")));
}

TEST(Noise, ATieSaysHowLargeALeadItMayHide) {
  std::vector rows{sampled("a", {1000, 1000, 1100}), sampled("b", {1045, 1045, 1045})};
  EXPECT_THAT(findings(rows), ElementsAre("Layout: a and b are equally fast within 5%."));
  rows.push_back(sampled("c", {2000, 2000}));
  EXPECT_THAT(findings(rows), ElementsAre("Layout: a and b tie within 5%, 2.00× as fast as c."));
}

TEST(Noise, AScatteredCurveNamesNoCacheSize) {
  const auto curve = [](double scatter) {
    std::vector<measure::Row> rows;
    for (const double ns : {20, 20, 20, 160, 160, 160}) {
      measure::Row& row =
          rows.emplace_back(sampled("cache-latency", {ns, ns, ns * scatter, ns * scatter}));
      row.group = "cache";
      row.better = measure::Better::lower;
      row.params["working_set_bytes"] = std::int64_t{4096} << rows.size();
    }
    return rows;
  };
  EXPECT_EQ(memory_levels(curve(1.01)).size(), 2);
  EXPECT_THAT(memory_levels(curve(1.4)), testing::IsEmpty());
  EXPECT_THAT(findings(curve(1.4)), ElementsAre("Too noisy to judge: cache sizes."));
}

TEST(Noise, AKernelWinsOnlyBeyondIt) {
  const auto tied = [](std::vector<double> ns) {
    return rank({.rows = {sampled("kernel", std::move(ns)), sampled("kernel", {130, 131})}})[0]
        .tied;
  };
  EXPECT_EQ(tied({100, 101, 101, 102}), 1);
  EXPECT_EQ(tied({100, 101, 160, 170}), 2);
}

TEST(Noise, AComparisonEndsWithTheRowsThatItCouldNotJudge) {
  const measure::Result before{.kind = "run", .rows = {sampled("a", {100, 100, 101})}};
  const measure::Result after{.kind = "run", .rows = {sampled("a", {108, 110, 125})}};
  const Comparison comparison = compare(before, after);
  EXPECT_EQ(comparison.too_noisy(), 1);
  EXPECT_THAT(report::comparison_table(comparison, {}),
              testing::ContainsRegex("No regression; 1 of 1 rows too noisy to judge\n$"));
}

TEST(Comparison, AnotherShapeOfTheSameKernelIsNoWarning) {
  measure::Result before{.kind = "run", .rows = {sampled("a", {100, 100})}};
  before.complete = true;
  before.rows[0].tuned["chains"] = std::int64_t{8};
  before.rows[0].wgsl_hash = "1";
  before.rows[0].shapes_hash = "a";
  measure::Result after = before;
  after.rows[0].tuned["chains"] = std::int64_t{4};
  after.rows[0].wgsl_hash = "2";
  EXPECT_THAT(compare(before, after).warnings, testing::IsEmpty());
  after.rows[0].shapes_hash = "b";
  EXPECT_THAT(compare(before, after).warnings, ElementsAre(HasSubstr("kernel differs")));
  EXPECT_THAT(compare(test::stored("run"), test::stored("run-again")).warnings, testing::IsEmpty());
}

}  // namespace
}  // namespace gpuassay::analysis
