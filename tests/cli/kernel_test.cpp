#include <cstring>

#include "command.hpp"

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

std::string npy(const std::vector<float>& values) {
  std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }";
  header.resize(117, ' ');
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) + header + "\n" +
         std::string(reinterpret_cast<const char*>(values.data()), 4 * values.size());
}

struct Edit {
  std::string file;
  std::string from;
  std::string to;
};

/// Runs the doubling kernel after `edits`.
Outcome doubling(const std::vector<Edit>& edits, std::vector<std::string> flags = {}) {
  std::map<std::string, std::string> files{{"toml", doubling_spec},
                                           {"wgsl", doubling_shader},
                                           {"x", npy({1, -2, 3, 4, 5, 6})},
                                           {"y", npy({2, -4, 6, 8, 10, 12})}};
  for (const auto& [file, from, to] : edits)
    files[file].replace(files[file].find(from), from.size(), to);
  const Folder folder;
  for (const auto& [key, text] : files)
    std::ofstream(folder / (key.size() == 1 ? key + ".npy" : "double." + key)) << text;
  flags.insert(flags.begin(),
               {"kernel", folder / "double.toml", "--quick", "--memory-budget", "64MiB"});
  return command(flags);
}

TEST(KernelCommand, TheExamplesAreRightInEveryConfiguration) {
  for (const auto& [name, sizes, winners] :
       {std::tuple{"saxpy", "n=5000", 1}, {"transpose", "n=33,100", 2}, {"matmul", "n=128", 1}}) {
    const Outcome outcome =
        command({"kernel", std::string(GPUASSAY_SOURCE_DIR "/examples/kernels/") + name + ".toml",
                 "--axis", sizes, "--quick", "--memory-budget", "64MiB", "--json", "-"});
    ASSERT_EQ(outcome.code, 0) << outcome.err;
    const auto file = outcome.json();
    EXPECT_EQ(file["winners"].size(), winners);
    for (const auto& row : file["results"]) EXPECT_EQ(row["status"], "ok") << row;
  }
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
      doubling({{"wgsl", "if id.x", "if threads == 2 && id.x"}}, {"--json", "-"});
  expect_refusal(outcome, 3, "threads=4");
  const auto file = outcome.json();
  EXPECT_EQ(file["winners"][0]["params"]["threads"], 2);
  EXPECT_FALSE(file["results"][1].contains("value"));
}

TEST(KernelCommand, InPlaceInputsAreRestored) {
  const Outcome outcome =
      doubling({{"toml", R"(role = "output")", "role = \"inout\"\nfile = \"x.npy\""},
                {"wgsl", "= 2 * x", "+= x"}});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
}

TEST(KernelCommand, PassesRunInOrderThroughScratch) {
  const Outcome outcome = doubling({{"wgsl", "2 * x", "-1 * x"}, {"toml", "y.npy\"", R"(x.npy"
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
  const Outcome outcome = doubling({{"toml", R"(expected = "y.npy")", ""}});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("UNVERIFIED: no right answer"));
  EXPECT_THAT(outcome.out, HasSubstr("2 unverified"));
}

TEST(KernelCommand, BrowserShadersCompileUnchanged) {
  const Outcome outcome = doubling(
      {{"wgsl", "override", "enable subgroups;\noverride"},
       {"wgsl", "  if id.x", "let two = subgroupMax(select(0.0, 2.0, subgroupElect()));\nif id.x"},
       {"wgsl", "2 * x", "two * x"}});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
}

TEST(KernelCommand, AWrongAnswerWithWorkgroupMemoryGetsTheHint) {
  expect_refusal(doubling({{"wgsl", "@compute", "var<workgroup> sum: f32;\n@compute"},
                           {"wgsl", "2 * x[id.x]", "sum"}}),
                 3, "wgpu-native does not");
}

TEST(KernelCommand, BadInputIsRefusedWithItsCause) {
  const std::vector<std::pair<Edit, std::string>> cases{
      {{"wgsl", "2 * x", "2 * z"}, "double.wgsl:6:45"},
      {{"toml", "role =", "rolle ="}, "rolle"},
      {{"toml", "version = 1", "version = 2"}, "version 2"},
      {{"toml", "binding = 1", "binding = 2"}, "`y` (group 0, binding 1)"},
      {{"toml", "[overrides]", "[overrides]\nunroll = 2"}, "no `override unroll`"},
      {{"toml", "[2, 4]", "[4096]"}, "4096"},
      {{"toml", "8 * n", "8 * m"}, "double.toml:6"},
      {{"wgsl", "x: array<f32>", "x: array<u32>"}, "holds u32"},
      {{"wgsl", "x: array<f32>", "x: array<f32, 100>"}, "400"},
      {{"x", "<f4", "<f8"}, "its type is '<f8'"},
      {{"x", "False", "True "}, "Fortran order"},
      {{"y", "(2, 3)", "(3, 2)"}, "its shape is (3, 2)"}};
  for (const auto& [edit, cause] : cases) expect_refusal(doubling({edit}), 2, cause);
}

TEST(KernelCommand, AKernelThatNeverReturnsIsReportedAndSparesTheOthers) {
  // Lavapipe ends a shader's loops after 65,535 turns, so the time goes to a vast grid instead.
  const Outcome outcome =
      doubling({{"toml", "\"div_up(n, threads)\"",
                 R"x(["threads == 4 ? 60000 : 3", "threads == 4 ? 60000 : 1"])x"},
                {"toml", "[2, 4]", "[2, 4, 8]"}},
               {"--timeout", "5s", "--json", "-"});
  expect_refusal(outcome, 4, "no answer for 5 s");
  const auto file = outcome.json();
  EXPECT_EQ(file["complete"], false);
  EXPECT_EQ(file["results"][0]["status"], "ok");
  EXPECT_EQ(file["results"][1]["status"], "error");
  EXPECT_EQ(file["results"][2]["status"], "ok");
}

}  // namespace
}  // namespace gpuassay::test
