// What the commands print, and how they refuse bad arguments.
#include "command.hpp"

namespace gpuassay::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Devices, ListsFeaturesAndLimits) {
  EXPECT_THAT(command({"devices"}).out, testing::AllOf(HasSubstr("default"), HasSubstr("limits:")));
  const auto json = command({"devices", "--json", "-"}).json();
  EXPECT_GE(json["adapters"][0]["limits"]["workgroup_invocations"], 128);
}

TEST(List, TakesIdsAndGroupsAsGlobs) {
  const auto json = command({"list", "f32-fma-[sv]*", "f32-fma-vec4", "--json", "-"}).json();
  ASSERT_EQ(json["benchmarks"].size(), 2U);
  EXPECT_EQ(json["benchmarks"][0]["id"], "f32-fma-scalar");
  EXPECT_THAT(command({"list", "memory"}).out,
              testing::AllOf(HasSubstr("copy-linear"), Not(HasSubstr("fma"))));
}

TEST(List, SaysOfEveryBenchmarkWhyItMatters) {
  const auto json = command({"list", "--json", "-"}).json();
  for (const auto& benchmark : json["benchmarks"])
    EXPECT_NE(benchmark["why"], "") << benchmark["id"];
  EXPECT_THAT(command({"explain", "sort-64"}).out, HasSubstr("Why it matters\n  Sorting"));
}

TEST(List, ShowsACurveOnce) {
  EXPECT_EQ(command({"list", "cache-latency", "--json", "-"}).json()["benchmarks"].size(), 1U);
  EXPECT_EQ(command({"explain", "cache-latency"}).code, 0);
}

TEST(Explain, SaysWhatIsCountedAndShowsTheShader) {
  EXPECT_THAT(command({"explain", "copy-linear"}).out, HasSubstr("Bytes read plus bytes written"));
  EXPECT_THAT(command({"explain", "f16-sqrt", "--wgsl"}).out, testing::StartsWith("enable f16;"));
  expect_refusal(command({"explain", "f32-*"}), 2, "name one");
  expect_refusal(command({"explain", "upload", "--wgsl"}), 2, "uses no shader");
}

TEST(Run, PrintsATableAndSavesTheFile) {
  const Folder folder;
  const Outcome outcome = command(quick({"f32-sqrt", "--json", folder / "r.json"}));
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.out, testing::ContainsRegex("f32-sqrt +[0-9.]+ .OP/s .* verified"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("\x1b")));
  EXPECT_EQ(outcome.err, "");
  const auto file = nlohmann::json::parse(read_file(folder / "r.json"));
  EXPECT_EQ(file["complete"], true);
  EXPECT_EQ(file["results"][0]["samples_ns"].size(), 2U);
  EXPECT_LE(file["peak_memory_bytes"], 64 << 20);
  EXPECT_EQ(outcome.out.find("Software adapter") != std::string::npos,
            file["adapter"]["type"] == "cpu");
}

TEST(Run, IsTheDefaultCommandAndItsFlagsBeatQuick) {
  const Outcome outcome =
      command({"--max-rounds", "4", "--min-rounds", "3", "--quick", "f32-sqrt", "--seed", "7",
               "--cooldown", "20ms", "--throttle-threshold", "35%", "--improvement-tolerance",
               "0.02", "--memory-budget", "0.125GiB", "--json", "-"});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const auto settings = outcome.json()["settings"];
  EXPECT_EQ(settings["min_rounds"], 3);
  EXPECT_EQ(settings["max_rounds"], 4);
  EXPECT_EQ(settings["seed"], 7);
  EXPECT_EQ(settings["cooldown_s"], 0.02);
  EXPECT_EQ(settings["throttle_threshold"], 0.35);
  EXPECT_EQ(settings["improvement_tolerance"], 0.02);
  EXPECT_EQ(settings["memory_budget_bytes"], 128 << 20);
  EXPECT_EQ(settings["sample_time_s"], 0.002);
}

TEST(Run, GivesAWorkloadAsAShareOfItsCeiling) {
  const auto file = command(quick({"sort", "--json", "-"})).json();
  ASSERT_EQ(file["results"].size(), 1U);
  const auto& sort = file["results"][0];
  EXPECT_EQ(file["ceilings"][0]["id"], "copy-linear");
  EXPECT_DOUBLE_EQ(sort["ceiling"]["share"],
                   32 * sort["value"].get<double>() / file["ceilings"][0]["value"].get<double>());
  EXPECT_THAT(command(quick({"reduce"})).out, testing::ContainsRegex("[0-9]% of read-linear"));
}

TEST(Arguments, BadOnesAreNamed) {
  expect_refusal(command({"run", "f32-*", "nothing*"}), 2, "\"nothing*\" matches no benchmark");
  expect_refusal(command({"list", "sqrt"}), 2, "did you mean '*sqrt*'");
  expect_refusal(command({"measure"}), 2, "measure");
  expect_refusal(command({"run", "--fast"}), 2, "--fast");
  expect_refusal(command({"run", "--backend", "cuda"}), 2, "--backend");
  expect_refusal(command({"run", "--min-rounds", "0"}), 2, "min-rounds");
  expect_refusal(command({"run", "--min-rounds", "5", "--max-rounds", "4"}), 2, "max-rounds");
  expect_refusal(command({"run", "--cooldown", "soon"}), 2, "--cooldown");
  expect_refusal(command({"run", "--sample-time", "nan"}), 2, "--sample-time");
  expect_refusal(command({"run", "--memory-budget", "1MiB"}), 2, "--memory-budget");
}

TEST(Arguments, AnUnwritablePathIsRefusedBeforeMeasuring) {
  const Folder folder;
  const Outcome outcome = command({"run", "--json", folder / "no/r.json"},
                                  {.after_row = [](const auto&) { std::abort(); }});
  expect_refusal(outcome, 2, "no/r.json: No such file");
  EXPECT_EQ(outcome.out, "");
}

TEST(Adapters, AnUnknownOneListsTheChoicesAndKeepsAnOlderFile) {
  const Folder folder;
  std::ofstream(folder / "r.json") << "older";
  expect_refusal(command({"run", "--adapter", "abacus", "--json", folder / "r.json"}), 2,
                 "the choices are\n      0: ");
  EXPECT_EQ(read_file(folder / "r.json"), "older");
}

TEST(Adapters, WithNoneAtAllItSaysWhatToInstall) {
  const auto hide_all = [] {
    hide_vulkan();
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "/none.json", 1);
  };
  expect_refusal(command({"devices"}, {}, hide_all), 4, "install the Vulkan loader");
  const Outcome outcome = command({"run", "--json", "-"}, {}, hide_all);
  expect_refusal(outcome, 4, "install the Vulkan loader");
  EXPECT_EQ(outcome.json()["complete"], false);
}

TEST_F(MesaGl, AContextTooOldForComputeIsRefused) {
  expect_refusal(command({"run", "--backend", "gl"}, {}, use_old_gl), 4, "cannot run compute");
}

TEST_F(MesaGl, RequireGpuRefusesIt) {
  expect_refusal(command({"run", "--backend", "gl", "--require-gpu"}), 4, "is software");
}

TEST_F(MesaGl, SkippedRowsFailTheRunOnlyIfNothingWasMeasured) {
  const Outcome some = command(quick({"f*-sqrt", "--backend", "gl"}));
  EXPECT_EQ(some.code, 0);
  EXPECT_THAT(some.out, HasSubstr("skipped: needs the f16 feature"));
  expect_refusal(command(quick({"f16-sqrt", "--backend", "gl"})), 4, "nothing was measured");
}

}  // namespace
}  // namespace gpuassay::test
