#include "command.hpp"
#include "support/mutation.hpp"

namespace gpuassay::test {
namespace {

using testing::HasSubstr;

const cli::Hooks short_loops{
    mutate("long-loop", "trips < parameters.count", "trips < min(parameters.count, 65535u)")};

TEST(Check, ADeviationFailsOnlyWhenStrict) {
  const Outcome lenient = command({"check", "long-loop"}, short_loops);
  EXPECT_EQ(lenient.code, 0);
  EXPECT_THAT(lenient.out, testing::AllOf(HasSubstr("Expected: a loop runs"),
                                          HasSubstr("Found: it ended after 65535"),
                                          HasSubstr("1 pass, 1 deviation")));
  const Outcome strict = command({"check", "long-loop", "--strict", "--junit", "-"}, short_loops);
  EXPECT_EQ(strict.code, 3);
  EXPECT_THAT(strict.out,
              testing::AllOf(testing::StartsWith("<?xml"), HasSubstr(R"(tests="2" failures="1")")));
}

TEST(Check, ReportsAFailedSelfCheckAndGoesOn) {
  const Outcome outcome =
      command({"check", "barriers", "--json", "-"}, {scan_that_loses_the_carry()});
  EXPECT_EQ(outcome.code, 3);
  const auto file = outcome.json();
  EXPECT_EQ(file["kind"], "check");
  EXPECT_EQ(file["self_check"]["ok"], false);
  EXPECT_EQ(file["checks"][0]["status"], "fail");
  EXPECT_EQ(file["checks"][1]["id"], "barriers");
  EXPECT_EQ(file["checks"][1]["status"], "pass");
  EXPECT_EQ(file["checks"][1]["adapter"], file["adapter"]["index"]);
}

TEST(Check, TextInJunitStaysText) {
  EXPECT_THAT(command({"check", "workgroup-zero-init", "integer-shifts", "--junit", "-"},
                      {mutate("integer-shifts", "= result;", "= 1u;")})
                  .out,
              HasSubstr("a &lt;&lt; b gave 1"));
}

TEST(Check, ACrashKeepsTheFinishedChecks) {
  const Outcome outcome =
      command({"check", "execution", "--json", "-"}, {[](std::string_view name, std::string wgsl) {
                if (name == "atomics") std::abort();
                return wgsl;
              }});
  expect_refusal(outcome, 4, "Aborted");
  EXPECT_EQ(outcome.json()["complete"], false);
  EXPECT_EQ(outcome.json()["checks"][1]["status"], "pass");
  EXPECT_EQ(outcome.json()["checks"][2]["status"], "skipped");
}

TEST(Check, SoaksEveryCardAndRefusesBadAmounts) {
  const Outcome outcome =
      command({"check", "--soak", "1s", "--soak-memory", "0.05%", "--all-adapters"});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::ContainsRegex("soak-memory +pass +0 wrong"));
  expect_refusal(command({"check", "--soak", "1s", "--soak-memory", "120%"}), 2, "--soak-memory");
  expect_refusal(command({"check", "--soak", "long"}), 2, "--soak");
  expect_refusal(command({"check", "loop"}), 2, "did you mean '*loop*'");
  expect_refusal(command({"check", "--json", "-", "--junit", "-"}), 2, "both");
}

TEST_F(MesaGl, StandsBesideVulkanOrIsAColumnWithItsReason) {
  const auto file = command({"check", "--all-adapters", "long-loop", "--json", "-"}).json();
  EXPECT_EQ(file["checks"].size(), 2 * file["adapters"].size());
  EXPECT_EQ(file["adapters"].back()["backend"], "gl");
  const Outcome outcome = command({"check", "--all-adapters", "long-loop"}, {}, use_old_gl);
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.out, HasSubstr("cannot be opened: adapter"));
}

TEST(Check, StrictLetsNamedDeviationsPassButNoFailure) {
  const auto strict = [](const std::string& allowed, const cli::Hooks& hooks) {
    return command(
        {"check", "long-loop", "barriers", "--strict", "--allow", allowed, "--junit", "-"}, hooks);
  };
  const Outcome allowed = strict("f32-log,long-*", short_loops);
  EXPECT_EQ(allowed.code, 0);
  EXPECT_THAT(allowed.out, HasSubstr(R"(failures="0")"));
  const Outcome other = strict("barriers", short_loops);
  expect_refusal(other, 3, "add --allow long-loop\n");
  EXPECT_THAT(other.out,
              testing::ContainsRegex("<failure [^>]*>deviation\nExpected: [^<]*Found: "));
  EXPECT_EQ(strict("*", {scan_that_loses_the_carry()}).code, 3);
  expect_refusal(strict("lung-loop", {}), 2, "\"lung-loop\" matches no check");
}

TEST(Check, AnIntegerInputIsShownAsAnInteger) {
  const auto checks = command({"check", "[iu]32-to-f32", "--json", "-"}).json()["checks"];
  for (const auto& check : {checks[1], checks[2]}) {
    EXPECT_THAT(check["found"].get<std::string>(), testing::ContainsRegex("x = -?[0-9]+;"));
    EXPECT_EQ(std::fmod(check["measurements"][0]["worst_x"].get<double>(), 1), 0);
  }
}

}  // namespace
}  // namespace gpuassay::test
