#include "report/exports.hpp"

#include <gmock/gmock.h>

#include "measure/result_json.hpp"
#include "report/html.hpp"
#include "report/table.hpp"
#include "support/sample_result.hpp"

namespace gpuassay::report {
namespace {

using testing::HasSubstr;

TEST(Exports, NamesStayText) {
  std::vector<ResultFile> files{{"a.json", test::sample_result()}};
  files[0].result.adapter = AdapterInfo{.name = "=SUM(A1,\"x\")"};
  files[0].result.rows[0].id = "@a|<b>[c]\n\x1b[2J\xc2\x9b";
  EXPECT_THAT(csv(files),
              testing::AllOf(HasSubstr(R"x(,"'=SUM(A1,""x"")",)x"), HasSubstr(",\"'@a|"),
                             HasSubstr(",size=4,ok,65400000000000,")));
  EXPECT_THAT(markdown(files),
              HasSubstr(R"(| \@a\|\<b\>\[c\]  \[2J   size=4 | verified | 65.40 TFLOP/s |)"));
  EXPECT_THAT(result_table(files[0].result, {}), HasSubstr("[c]  [2J   size=4"));
  EXPECT_THAT(html(files, {}), HasSubstr(R"(@a|\u003cb>)"));
}

TEST(Exports, GoogleBenchmarkGetsTheTimeOfAFixedAmountOfWork) {
  const std::vector<ResultFile> files{{"a.json", test::sample_result()}};
  const Json rows = Json::parse(gbench(files))["benchmarks"];
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0]["name"], "good/size:4");
  EXPECT_EQ(rows[0]["time_unit"], "ns");
  EXPECT_DOUBLE_EQ(rows[0]["real_time"], 1e7 / 654);
}

TEST(Exports, FilesOfOneModelGetDifferentLabels) {
  const measure::Result result = test::sample_result();
  EXPECT_THAT(labels_of(std::vector<ResultFile>{
                  {"x/a.json", result}, {"y/a.json", result}, {"b.json", result}}),
              testing::ElementsAre("Card, a (1)", "Card, a (2)", "Card, b"));
}

TEST(Exports, CardsOnDifferentHostsAreLabelledByHostButNotForGoogleBenchmark) {
  std::vector<ResultFile> files{{"x/r.json", test::sample_result()},
                                {"node08.json", test::sample_result()}};
  files[1].result.host = "node08";
  EXPECT_THAT(labels_of(files), testing::ElementsAre("Card on node07, r", "Card, node08"));
  EXPECT_EQ(Json::parse(gbench(files))["benchmarks"][0]["name"], "Card, r/good/size:4");
}

}  // namespace
}  // namespace gpuassay::report
