#include "analysis/comparison.hpp"

#include <gmock/gmock.h>

#include "support/stored.hpp"

namespace gpuassay::analysis {
namespace {

using test::stored;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> flagged(const Comparison& comparison) {
  std::vector<std::string> rows;
  for (const Difference& row : comparison.rows) {
    if (row.verdict != "same" && row.verdict != "too_noisy")
      rows.push_back(row.label + " " + row.verdict + (row.regression ? "!" : ""));
  }
  return rows;
}

TEST(Comparison, RepeatedRealRunsFlagNothing) {
  for (const auto& [before, after] :
       {std::pair{"run", "run-again"}, {"run-again", "run"}, {"check", "check"}}) {
    const Comparison comparison = compare(stored(before), stored(after));
    EXPECT_THAT(flagged(comparison), ElementsAre());
    EXPECT_THAT(comparison.warnings, testing::Each(HasSubstr("the kernel differs")));
  }
}

TEST(Comparison, ListsRowsThatCameWentOrBroke) {
  const measure::Result before = stored("run");
  measure::Result after = before;
  after.rows[0].status = measure::Status::wrong;
  after.rows[1].status = measure::Status::skipped;
  after.rows[2].status = measure::Status::unverified;
  after.rows[3].id = "new";
  after.rows[4].timer = measure::Timer::wall;
  after.adapter = AdapterInfo{.name = "Other", .backend = Backend::vulkan, .driver = "2"};
  const Comparison comparison = compare(before, after);
  const auto id = [&](std::size_t i) { return before.rows[i].id; };
  EXPECT_THAT(flagged(comparison),
              ElementsAre(id(0) + " wrong!", id(1) + " no_longer_ok!", id(2) + " no_longer_ok!",
                          "new added", id(3) + " lost!"));
  EXPECT_THAT(comparison.warnings,
              ElementsAre(HasSubstr("adapter differs"), HasSubstr("driver differs"),
                          HasSubstr("timer differs in " + id(4))));
}

TEST(Comparison, ACheckThatNoLongerPassesIsARegression) {
  measure::Result after = stored("check");
  after.checks[0].status = measure::Verdict::deviation;
  EXPECT_THAT(flagged(compare(stored("check"), after)), ElementsAre("self-check no_longer_ok!"));
}

}  // namespace
}  // namespace gpuassay::analysis
