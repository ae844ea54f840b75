// A device with no more than WebGPU promises, as a phone may be.
#include "command.hpp"

namespace gpuassay::test {
namespace {

TEST(DefaultLimits, EveryBenchmarkIsVerifiedOrSkipped) {
  const Outcome outcome = command(quick({"--default-limits", "--json", "-"}));
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const auto file = outcome.json();
  EXPECT_TRUE(file["adapter"]["features"].empty());
  EXPECT_EQ(file["adapter"]["limits"]["workgroup_storage_bytes"], 16384);
  for (const auto& row : file["results"]) {
    if (row["group"] == "workloads") {
      EXPECT_EQ(row["status"], "ok") << row["id"];
    }
  }
}

TEST(DefaultLimits, NoCheckFails) {
  const Outcome outcome = command({"check", "--default-limits"});
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, testing::HasSubstr("skipped"));
}

}  // namespace
}  // namespace gpuassay::test
