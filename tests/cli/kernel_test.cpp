#include <thread>

#include "kernel_folder.hpp"
#include "support/data_files.hpp"

namespace gpuassay::test {
namespace {

using testing::HasSubstr;

constexpr const char* doubling_spec = R"toml(version = 1
shader = "double.wgsl"
workgroup_size = "threads"
workgroups = "div_up(n, threads)"
operations = "n"
bytes = "8 * n"
[sizes]
n = 6
[overrides]
threads = [2, 4]
[[buffer]]
name = "x"
binding = 0
type = "f32"
shape = [2, "n / 2"]
file = "x.npy"
[[buffer]]
name = "y"
binding = 1
type = "f32"
shape = [2, "n / 2"]
role = "output"
expected = "y.npy"
)toml";

constexpr const char* doubling_shader = R"(override threads: u32;
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@compute @workgroup_size(threads)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x < arrayLength(&y) { y[id.x] = 2 * x[id.x]; }
}
)";

/// Runs the doubling kernel after `edits`.
Outcome doubling(const std::vector<Edit>& edits, const std::vector<std::string>& flags = {}) {
  return KernelFolder({{"k.toml", doubling_spec},
                       {"double.wgsl", doubling_shader},
                       {"x.npy", npy("<f4", "2, 3", bytes_of<float>({1, -2, 3, 4, 5, 6}))},
                       {"y.npy", npy("<f4", "2, 3", bytes_of<float>({2, -4, 6, 8, 10, 12}))}},
                      edits)
      .tune(flags);
}

TEST(KernelCommand, NamesTheWinnerItsShareAndItsBound) {
  const Outcome outcome = doubling({});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::ContainsRegex("(Winner|Tie of 2 .*): threads=[24]"));
  EXPECT_THAT(outcome.out, HasSubstr("% of this device's copy-linear"));
  EXPECT_THAT(outcome.out, HasSubstr("bound by memory"));
}

TEST(KernelCommand, AConfigurationThatWritesNothingAfterARightOneNeverWins) {
  const Outcome outcome =
      doubling({{"double.wgsl", "if id.x", "if threads == 2 && id.x"}}, {"--json", "-"});
  expect_refusal(outcome, 3, "threads=4");
  const auto file = outcome.json();
  EXPECT_EQ(file["winners"][0]["params"]["threads"], 2);
  EXPECT_FALSE(file["results"][1].contains("value"));
}

TEST(KernelCommand, InPlaceInputsAreRestored) {
  const Outcome outcome =
      doubling({{"k.toml", R"(role = "output")", "role = \"inout\"\nfile = \"x.npy\""},
                {"double.wgsl", "= 2 * x", "+= x"}});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
}

TEST(KernelCommand, PassesRunInOrderThroughScratch) {
  const Outcome outcome =
      doubling({{"double.wgsl", "2 * x", "-1 * x"}, {"k.toml", "y.npy\"", R"(x.npy"
[[buffer]]
name = "between"
type = "f32"
length = "n"
role = "scratch"
[[pass]]
bind = { y = "between" }
[[pass]]
bind = { x = "between" })"}});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
}

TEST(KernelCommand, WithNoAnswerRowsAreUnverified) {
  const Outcome outcome = doubling({{"k.toml", R"(expected = "y.npy")", ""}});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("UNVERIFIED: no right answer"));
  EXPECT_THAT(outcome.out, HasSubstr("2 unverified"));
}

TEST(KernelCommand, BrowserShadersCompileUnchanged) {
  const Outcome outcome =
      doubling({{"double.wgsl", "override", "enable subgroups;\noverride"},
                {"double.wgsl", "  if id.x",
                 "let two = subgroupMax(select(0.0, 2.0, subgroupElect()));\nif id.x"},
                {"double.wgsl", "2 * x", "two * x"}});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
}

TEST(KernelCommand, BadInputIsRefusedWithItsCause) {
  const std::vector<std::pair<Edit, std::string>> cases{
      {{"double.wgsl", "2 * x", "2 * z"}, "double.wgsl:6:45"},
      {{"k.toml", "role =", "rolle ="}, "rolle"},
      {{"k.toml", "version = 1", "version = 2"}, "version 2"},
      {{"k.toml", "binding = 1", "binding = 2"}, "`y` (group 0, binding 1)"},
      {{"k.toml", "[overrides]", "[overrides]\nunroll = 2"}, "no `override unroll`"},
      {{"k.toml", "[2, 4]", "[4096]"}, "4096"},
      {{"k.toml", "8 * n", "8 * m"}, "k.toml:6"},
      {{"double.wgsl", "x: array<f32>", "x: array<u32>"}, "holds u32"},
      {{"double.wgsl", "x: array<f32>", "x: array<f32, 100>"}, "400"},
      {{"x.npy", "<f4", ">f4"}, "its type is '>f4'"},
      {{"x.npy", "False", "True "}, "Fortran order"},
      {{"y.npy", "(2, 3)", "(3, 2)"}, "its shape is (3, 2)"}};
  for (const auto& [edit, cause] : cases) expect_refusal(doubling({edit}), 2, cause);
}

TEST(KernelCommand, AKernelThatNeverReturnsIsReportedAndSparesTheOthers) {
  // Lavapipe ends a shader's loops after 65,535 turns, so the time goes to a vast grid instead.
  const Outcome outcome =
      doubling({{"k.toml", "\"div_up(n, threads)\"",
                 R"x(["threads == 4 ? 60000 : 3", "threads == 4 ? 60000 : 1"])x"},
                {"k.toml", "[2, 4]", "[2, 4, 8]"}},
               {"--timeout", "5s", "--json", "-"});
  expect_refusal(outcome, 4, "no answer for 5 s");
  const auto file = outcome.json();
  EXPECT_EQ(file["complete"], false);
  EXPECT_EQ(file["results"][0]["status"], "ok");
  EXPECT_EQ(file["results"][1]["status"], "error");
  EXPECT_EQ(file["results"][2]["status"], "ok");
}

/// Tunes five configurations, and calls `fault` while the second and the fourth are being compiled.
Outcome with_faulty_compiler(const std::function<void()>& fault,
                             std::vector<std::string> flags = {}) {
  const SmallKernel kernel{"y[i] = x[i]; /* {{ k }} */", "y[i] = x[i];", "",
                           "templates.k = '1..5'"};
  flags.insert(flags.end(), {"--timeout", "5s", "--json", "-"});
  return kernel.folder().tune(
      flags, {[=](std::string_view, std::string wgsl) {
        if (wgsl.find("/* 2 */") != std::string::npos || wgsl.find("/* 4 */") != std::string::npos)
          fault();
        return wgsl;
      }});
}

void expect_only_the_faulty_to_be(const Outcome& outcome, const std::string& status) {
  const auto result = outcome.json();
  ASSERT_EQ(result["results"].size(), 5);
  for (const auto& row : result["results"]) {
    const bool has_run = row["verified"] || row["reason"] == measure::dropped_by_search;
    EXPECT_TRUE(row["params"]["k"].get<int>() % 2 == 0 ? !has_run && row["status"] == status
                                                       : has_run)
        << row;
  }
}

TEST(KernelCommand, AConfigurationThatCompilesSlowlySparesTheOthers) {
  for (const auto& flags : std::vector<std::vector<std::string>>{{}, {"--search-count", "5"}}) {
    const Outcome outcome =
        with_faulty_compiler([] { std::this_thread::sleep_for(std::chrono::hours(1)); }, flags);
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("its shader takes over 5 s to compile"));
    expect_only_the_faulty_to_be(outcome, "skipped");
  }
}

TEST(KernelCommand, AConfigurationThatCrashesTheCompilerIsTheOneBlamed) {
  const Outcome outcome = with_faulty_compiler([] { std::abort(); });
  EXPECT_EQ(outcome.code, 4);
  expect_only_the_faulty_to_be(outcome, "error");
}

}  // namespace
}  // namespace gpuassay::test
