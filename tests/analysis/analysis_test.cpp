// Memory levels and findings, from rows that are made up.
#include <gmock/gmock.h>

#include "analysis/findings.hpp"
#include "analysis/memory_levels.hpp"

namespace gpuassay::analysis {
namespace {

using measure::Row;
using testing::ElementsAre;

Row row(const std::string& id, double value, const std::string& group = "") {
  return {.id = id,
          .group = group,
          .status = measure::Status::ok,
          .work_per_sample = value,
          .series = {.kept = {{1e9, 1e9, 1e9}}}};
}

/// A curve over 8 KiB, 16 KiB and so on.
void add_curve(std::vector<Row>& rows, const std::string& id, const std::vector<double>& values) {
  std::int64_t bytes = 4 << 10;
  for (const double value : values) {
    rows.push_back(row(id, value));
    rows.back().params["working_set_bytes"] = bytes *= 2;
  }
}

std::vector<measure::MemoryLevel> levels_of(const std::vector<double>& latencies) {
  std::vector<Row> rows;
  add_curve(rows, "cache-latency", latencies);
  return memory_levels(rows);
}

TEST(MemoryLevels, AreTheFlatStretchesWithTheirSizesHalfWayUpEachStep) {
  std::vector<Row> rows;
  add_curve(rows, "cache-latency",
            {20, 20, 21, 20, 20, 90, 160, 160, 155, 160, 175, 177, 160, 240, 300, 320, 335});
  add_curve(rows, "cache-bandwidth",
            {29, 29, 29, 29, 28, 25, 22, 17, 12, 10, 10, 10, 9, 5, 4, 4, 4});
  const auto levels = memory_levels(rows);
  ASSERT_EQ(levels.size(), 3U);
  const auto fields = [&](int i) {
    return std::tuple(levels[i].name, levels[i].bytes.value_or(0), levels[i].latency,
                      levels[i].bandwidth.value_or(0));
  };
  EXPECT_THAT(fields(0), testing::FieldsAre("L1", 256U << 10, 20, 28));
  EXPECT_THAT(fields(1), testing::FieldsAre("L2", 64U << 20, 160, 9));
  EXPECT_THAT(fields(2), testing::FieldsAre("memory", 0U, 320, 4));
}

TEST(MemoryLevels, ASmallStepIsNoLevelAndAShortCurveMayNotReachMemory) {
  const auto levels = levels_of({10, 10, 12.5, 12.5, 50});
  ASSERT_EQ(levels.size(), 2U);
  EXPECT_EQ(levels[0].bytes, 88U << 10);
  EXPECT_EQ(levels[1].name, "beyond");
}

TEST(MemoryLevels, NoStepGivesNone) {
  EXPECT_TRUE(levels_of({}).empty());
  EXPECT_TRUE(levels_of({5, 5, 5.1, 5}).empty());
  EXPECT_TRUE(levels_of({1, 2, 4, 8}).empty());
}

TEST(Findings, AreWorkedOutFromTheRows) {
  EXPECT_THAT(
      findings(std::vector{row("f32-fma-scalar", 60), row("f16-fma-scalar", 60),
                           row("f16-fma-vec4", 120), row("read-linear", 4),
                           row("branch-uniform", 50), row("branch-divergent", 20),
                           row("layout-aos", 10, "layout"), row("layout-soa", 30, "layout"),
                           row("layout-aosoa", 29.9, "layout"), row("tile-a", 10, "tiling"),
                           row("tile-b", 10.1, "tiling"), row("atomic-a", 1, "atomics"),
                           row("atomic-b", 289, "atomics")}),
      ElementsAre("f16 arithmetic runs at 2.00× the rate of f32.",
                  "A kernel is bound by memory below 15.0 f32 operations per byte read.",
                  "A two-way branch that splits lanes takes 2.50× as long as a uniform one.",
                  "Layout: layout-soa and layout-aosoa tie, 3.00× as fast as layout-aos.",
                  "Tiling: tile-b and tile-a are equally fast.",
                  "Atomics: atomic-b wins, 289× as fast as atomic-a."));
}

TEST(Findings, BoundTheTokensOfALanguageModel) {
  std::vector rows{row("matvec-q4", 900e9), row("matrix-f16-f32", 600), row("f32-fma-scalar", 60)};
  EXPECT_THAT(findings(rows),
              ElementsAre("The matrix units multiply f16 at 10.0× the rate of f32 arithmetic.",
                          "Upper bound from matvec-q4: a language model of 8 billion Q4_0 weights "
                          "(4.5 GB) could generate at most 200 tokens a second."));
  rows[0].notes.emplace_back(measure::may_fit_in_cache);
  EXPECT_THAT(findings(rows).back(), testing::HasSubstr("may be a cache's"));
}

TEST(Findings, CautionAgainstAnUploadFarPastTheDownload) {
  const auto cautions = testing::Contains(testing::HasSubstr("does not show the bus"));
  EXPECT_THAT(findings(std::vector{row("upload", 60), row("download", 50)}),
              testing::Not(cautions));
  EXPECT_THAT(findings(std::vector{row("upload", 400), row("download", 50)}), cautions);
}

TEST(Findings, NeverRestOnAWrongRow) {
  std::vector rows{row("f32-fma-scalar", 60), row("read-linear", 4)};
  rows[1].status = measure::Status::wrong;
  EXPECT_TRUE(findings(rows).empty());
}

}  // namespace
}  // namespace gpuassay::analysis
