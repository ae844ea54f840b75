#include "analysis/fleet.hpp"

#include <gmock/gmock.h>

#include "report/fleet_table.hpp"
#include "support/stored.hpp"

namespace gpuassay::analysis {
namespace {

using testing::HasSubstr;

class FleetOf : public testing::Test {
 protected:
  void add(int count, const std::string& name = "run") {
    for (int i = 0; i < count; ++i) {
      files.push_back({name + std::to_string(i), test::stored(name)});
      files.back().result.host = "node" + std::to_string(i);
    }
  }

  /// Its table, which ends with whether it passed.
  std::string judged() const {
    const Fleet fleet = judge_fleet(files, options);
    const std::string table = report::fleet_table(fleet, {});
    EXPECT_EQ(fleet.passes(), table.find("FAILED") == std::string::npos);
    return table;
  }

  std::vector<ResultFile> files;
  FleetOptions options{.threshold = 0.08};
};

TEST_F(FleetOf, BrowsersTakesEachFileForADeviceAndNamesTheRuntimes) {
  add(3);
  EXPECT_THAT(judge_fleet(files, options).warnings, testing::IsEmpty());
  for (ResultFile& file : files) file.result.host.clear();
  files[0].result.runtime = "Firefox 153";
  EXPECT_THAT(judged(), HasSubstr("3 ok"));
  EXPECT_THAT(judge_fleet(files, options).warnings,
              testing::ElementsAre(HasSubstr("runtimes: Firefox 153; wgpu-native")));
}

TEST_F(FleetOf, GoodCardsPassesUntilOneIsSlow) {
  add(4);
  files[1].result.rows = test::stored("run-again").rows;
  EXPECT_THAT(judged(), HasSubstr("4 ok\n\nThe fleet passed"));
  test::slow_down(files[2].result, 0, 1.1);
  EXPECT_THAT(judged(),
              testing::ContainsRegex(
                  "3 ok, 1 slow\n  slow  node2.*\n    f32-fma-scalar takes 10% longer.*FAILED"));
}

TEST_F(FleetOf, TwoIsNotJudgedUnlessOneIsWrong) {
  add(2);
  test::slow_down(files[0].result, 0, 2);
  EXPECT_THAT(judged(), HasSubstr("2 not judged"));
  files[0].result.rows[5].status = measure::Status::wrong;
  EXPECT_THAT(judged(), HasSubstr("1 not judged, 1 wrong"));
}

TEST_F(FleetOf, CardsThatAreAllSlowFailsAgainstABaseline) {
  add(3);
  options.baselines = {files.front()};
  for (ResultFile& file : files) test::slow_down(file.result, 0, 1.2);
  EXPECT_THAT(judged(), HasSubstr("3 slow"));
}

TEST_F(FleetOf, ABrokenClusterFails) {
  add(8);
  files[0].result.complete = false;
  files[1].result.adapter = AdapterInfo{.name = "Soft", .type = AdapterType::cpu};
  files[2].result.host = "node3";
  files[4].result.rows.pop_back();
  options.expect = 8;
  EXPECT_THAT(judged(),
              testing::AllOf(HasSubstr("run0 is incomplete"), HasSubstr("software adapter"),
                             HasSubstr("duplicate: run2 and run3"),
                             HasSubstr("no good result for spmv-powerlaw"),
                             HasSubstr("expected 8 devices, and found 7")));
}

TEST_F(FleetOf, IdenticalCardsInOneHostTellsThemApart) {
  add(3);
  for (ResultFile& file : files) file.result.uuid = std::exchange(file.result.host, "node");
  EXPECT_THAT(judged(), HasSubstr("3 ok"));
}

TEST_F(FleetOf, RunsAndChecksCountsEachDeviceOnce) {
  for (const char* name : {"run", "check", "soak"}) add(3, name);
  options.expect = 3;
  EXPECT_THAT(judged(), HasSubstr("The fleet passed"));
  files.back().result.checks.back().status = measure::Verdict::fail;
  EXPECT_THAT(judged(), HasSubstr("check soak-memory failed"));
}

TEST_F(FleetOf, ARowThatOneFileHoldsTwiceIsNoSecondFile) {
  add(3);
  files[0].result.rows.push_back(files[0].result.rows.front());
  EXPECT_THAT(judged(), testing::Not(HasSubstr("duplicate")));
}

TEST_F(FleetOf, OneCardUnderTwoDriversCountsOnce) {
  add(3);
  for (ResultFile& file : files) file.result.uuid = "card";
  files.push_back(files.front());
  files.back().result.adapter = AdapterInfo{.name = "The same card, by another name"};
  options.expect = 4;
  EXPECT_THAT(judged(), HasSubstr("expected 4 devices, and found 3"));
}

}  // namespace
}  // namespace gpuassay::analysis
