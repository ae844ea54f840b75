// What a spec can describe, the search, and the files that `kernel` writes.
#include "kernel_folder.hpp"
#include "support/data_files.hpp"

namespace gpuassay::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(KernelExamples, EachGivesAWinnerAsItIsOnADeviceWithTheLeastLimits) {
  for (const auto& file :
       std::filesystem::directory_iterator(GPUASSAY_SOURCE_DIR "/examples/kernels")) {
    if (file.path().extension() != ".toml") continue;
    const Outcome outcome =
        command({"kernel", file.path(), "--quick", "--default-limits", "--json", "-"});
    ASSERT_EQ(outcome.code, 0) << outcome.err;
    std::size_t problems = 1;
    const auto result = outcome.json();
    for (const auto& axis : result["axes"]) problems *= axis["problem"] ? axis["values"].size() : 1;
    EXPECT_EQ(result["winners"].size(), problems) << file;
    for (const auto& row : result["results"])
      EXPECT_THAT(row["status"], testing::AnyOf("ok", "skipped")) << row;
  }
}

TEST(KernelExamples, APlantedBugIsCaughtInJustTheConfigurationsThatHaveIt) {
  struct Bug {
    std::string example;
    Edit edit;
    std::string size;
    std::string axis;
    nlohmann::json value;
    std::string message;
  };
  for (const Bug& bug :
       std::vector<Bug>{{"quantised",
                         {"quantised_blocks.wgsl", "vec4u(15u)) - 8.0", "vec4u(15u)) - 7.999"},
                         "rows=50",
                         "bits",
                         4,
                         "y has a normalised mean squared error"},
                        {"blur",
                         {"blur.wgsl", "select(0.0, 0.5, paired)", "select(0.0, 0.25, paired)"},
                         "width=50",
                         "paired",
                         true,
                         "blurred[0, "},
                        {"particles",
                         {"particles.wgsl", "select(0u, old.age + 1u, lives)",
                          "select(min(k, 1u), old.age + 1u, lives)"},
                         "n=3000",
                         "per_thread",
                         4,
                         "].age is "}}) {
    const Outcome outcome = KernelFolder(KernelFolder::example(bug.example), {bug.edit})
                                .tune({"--axis", bug.size, "--json", "-"});
    expect_refusal(outcome, 3, bug.message);
    const auto result = outcome.json();
    for (const auto& row : result["results"])
      EXPECT_EQ(row["status"], row["params"][bug.axis] == bug.value ? "wrong" : "ok") << row;
  }
}

TEST(KernelSpec, AMistakeInAnIncludedFileIsGivenAtItsLine) {
  expect_refusal(KernelFolder(KernelFolder::example("quantised"),
                              {{"quantised_blocks.wgsl", "(word <<", "(wrod <<"}})
                     .tune({"--axis", "rows=8"}),
                 2, "quantised_blocks.wgsl:24:17: ");
  expect_refusal(
      KernelFolder(KernelFolder::example("quantised"), {{"k.toml", "VECTORS =", "VECTOR ="}})
          .tune(),
      2, "[defines] has VECTOR, and");
}

TEST(KernelSpec, AConfigurationThatCannotBeReadSparesTheOthers) {
  const Outcome outcome =
      SmallKernel{"y[i] = x[i];", "y[i] = x[i];",
                  "#if MODE == 1\nconst a = ;\n#elif MODE == 2\n#error too wide\n#endif",
                  "defines.MODE = [1, 2, 3]"}
          .tune();
  expect_refusal(outcome, 2, "k.wgsl:2:11: expected a value");
  EXPECT_THAT(outcome.out, testing::ContainsRegex("MODE=2  skipped: .*#error too wide"));
  EXPECT_THAT(outcome.out, HasSubstr("Winner: MODE=3"));
  // With no sound configuration, there is still a result to read.
  const Outcome broken = SmallKernel{"y[i] = x[i];", "", "const a = ;"}.tune({"--json", "-"});
  EXPECT_EQ(broken.code, 2);
  EXPECT_EQ(broken.json()["results"][0]["error"], "shader_compile");
}

TEST(KernelSpec, PassesRepeatWithACounterAndTradeBuffers) {
  // x starts as 1. The three turns give y = 1 * 2 + 0, x = 2 * 2 + 1 and y = 5 * 2 + 2.
  SmallKernel kernel{
      .main = "y[i] = x[i] * 2.0 + f32(p);",
      .plain = "x[i] = 5.0; y[i] = 12.0;",
      .declarations = "@group(0) @binding(2) var<uniform> p: u32;",
      .spec = "[[pass]]\nrepeat = 3\nswap = ['x', 'y']\n[[uniform]]\nname = 'p'\nvalues = 'turn'",
      .x = "length = 64\nfill = 1\nrole = 'inout'"};
  expect_verified(kernel.tune());
  kernel.spec.replace(kernel.spec.find('3'), 1, "5000");
  expect_refusal(kernel.tune(), 2, "limit of 4,096 dispatches");
}

TEST(KernelSpec, AnIndirectPassTakesItsGridFromTheDevice) {
  const auto with_count = [](const std::string& count) {
    return SmallKernel{
        .main = "grid = array(9u, " + count + ", 1u, 1u);",
        .plain = "y[i] = x[i];",
        .declarations = R"(@group(0) @binding(2) var<storage, read_write> grid: array<u32, 4>;
                          @compute @workgroup_size(16) fn copy(@builtin(global_invocation_id) id: vec3u) { y[id.x] = x[id.x]; })",
        .spec =
            R"(pass = [{ entry = 'main' }, { entry = 'copy', indirect = 'grid', indirect_offset = 4 }]
                                  [[buffer]]
                                  name = 'grid'
                                  type = 'u32'
                                  length = 4
                                  role = 'scratch')"}
        .tune();
  };
  expect_verified(with_count("4u"));
  expect_refusal(with_count("3u"), 3, "y[48] was never written");
}

TEST(KernelSpec, AnAppendedListMayComeInAnyOrder) {
  SmallKernel kernel{
      .main =
          "let j = 63u - i; if x[j] > 0.0 { list.items[atomicAdd(&list.count, 1u)] = Hit(x[j], j); "
          "}",
      .plain = "if x[i] > 0.0 { list.items[atomicAdd(&list.count, 1u)] = Hit(x[i], i); }",
      .declarations =
          R"(struct Hit { score: f32, index: u32 } struct List { count: atomic<u32>, items: array<Hit> }
                                        @group(0) @binding(2) var<storage, read_write> list: List;)",
      .spec =
          "[[buffer]]\nname = 'list'\ntype = 'List'\nlength = 64\nrole = 'inout'\nfill = 0\norder "
          "= 'any'",
      .y = "length = 64"};
  expect_verified(kernel.tune());
  kernel.main.replace(kernel.main.find("x[j], j"), 7, "x[j], i");
  expect_refusal(kernel.tune(), 3, "list.items[");
}

TEST(KernelSpec, TexturesTakeFilesAndAreNamedByRowColumnAndChannel) {
  // The rows of three texels are padded on the device, and the image wraps around.
  const std::map<std::string, std::string> files{
      {"k.wgsl",
       R"(@group(0) @binding(0) var grey: texture_2d<f32>; @group(0) @binding(1) var wrap: sampler;
                    @group(0) @binding(2) var out: texture_storage_3d<r32uint, write>;
                    @compute @workgroup_size(3, 2) fn main(@builtin(global_invocation_id) id: vec3u) {
                      let right = textureSampleLevel(grey, wrap, (vec2f(id.xy) + vec2f(1.5, 0.5)) / vec2f(3, 2), 0.0);
                      textureStore(out, id, vec4u(u32(round(right.r * 255.0)) + id.z)); })"},
      {"k.toml", R"(version = 1
                    shader = 'k.wgsl'
                    workgroups = [1, 1, 2]
                    sampler = { name = 'wrap', address = 'repeat' }
                    texture = [{ name = 'grey', format = 'r8unorm', size = [3, 2], file = 'grey.bin' },
                               { name = 'out', format = 'r32uint', size = [3, 2, 2], role = 'output', expected = 'out.npy' }])"},
      {"grey.bin", "\x0a\x14\x1e\x28\x32\x3c"},
      {"out.npy", npy("|u1", "2, 2, 3", "\x14\x1e\x0a\x32\x3c\x28\x15\x1f\x0b\x33\x3d\x29")}};
  expect_verified(KernelFolder(files).tune());
  expect_refusal(KernelFolder(files, {{"k.toml", "'repeat'", "'clamp-to-edge'"}}).tune(), 3,
                 "out[0, 0, 2, 0] is 30, not 10");
  expect_refusal(KernelFolder(files, {{"k.toml", "r8unorm", "r32uint"}}).tune(), 2,
                 "needs a format that is read as f32");
  expect_refusal(KernelFolder(files, {{"k.toml", "[3, 2, 2]", "[3, 4]"}}).tune(), 2,
                 "has 2 numbers in its size");
}

TEST(KernelSpec, BytesArePackedIntoWords) {
  const KernelFolder folder(
      {{"k.wgsl",
        R"(@group(0) @binding(0) var<storage> x: array<u32>; @group(0) @binding(1) var<storage, read_write> y: array<f32>;
                                           @compute @workgroup_size(6) fn main(@builtin(local_invocation_index) i: u32) { y[i] = f32(unpack4xI8(x[i / 4])[i % 4]) / 10; })"},
       {"k.toml", R"(version = 1
                                           shader = 'k.wgsl'
                                           workgroups = 1
                                           buffer = [{ name = 'x', type = 'i8', length = 6, file = 'x.npy' },
                                                     { name = 'y', length = 6, role = 'output', expected = 'y.npy', tolerance.ulps = 3 }])"},
       {"x.npy", npy("|i1", "6,", "\x01\xff\x03\x80\x05\x7f")},
       {"y.npy", npy("<f8", "6,", bytes_of<double>({0.1, -0.1, 0.3, -12.8, 0.5, 12.7}))}});
  expect_verified(folder.tune());
}

/// Only one of the 10^9 configurations' axes matters: `waste` repeats the pass.
const SmallKernel vast{.main = "y[i] = x[i] + f32((a + b + c) * 0u);",
                       .plain = "y[i] = x[i];",
                       .declarations = "override a: u32; override b: u32; override c = 1u;",
                       .spec =
                           "constraints = 'a != b'\nsizes.n = [1, 2]\ntemplates.waste = [1, "
                           "1000]\noverrides = { a = '1..1000', b = '1..1000', c = '1..500' }\n"
                           "[[pass]]\nrepeat = 'waste'"};

TEST(KernelSearch, KeepsToItsCountAndMeasuresTheWinnerInFull) {
  const KernelFolder folder = vast.folder();
  expect_refusal(folder.tune(), 2, "search them with --search-time or --search-count");
  const Outcome outcome = folder.tune(
      {"--search-count", "20", "--min-rounds", "4", "--wgsl", folder / "best.wgsl", "--json", "-"});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const auto result = outcome.json();
  EXPECT_EQ(result["complete"], true);
  ASSERT_EQ(result["results"].size(), 40);
  ASSERT_EQ(result["winners"].size(), 2);
  int dropped = 0;
  for (const auto& row : result["results"]) {
    EXPECT_NE(row["params"]["a"], row["params"]["b"]);
    if (row["status"] == "skipped") {
      ++dropped;
      EXPECT_FALSE(row.contains("value"));
    }
    if (row["params"] != result["winners"][0]["params"]) continue;
    EXPECT_THAT(row.value("notes", nlohmann::json()).dump(), Not(HasSubstr("briefly")));
    EXPECT_GE(row["samples_ns"].size() + row["discarded_ns"].size(), 4);
  }
  EXPECT_GT(dropped, 0);
  EXPECT_THAT(read_file(folder / "best.n=2.wgsl"),
              HasSubstr("override c = " + result["winners"][1]["params"]["c"].dump() + "u;"));
}

TEST(KernelSearch, EndsWithAWinnerWhenItsTimeIsUp) {
  const Outcome outcome = vast.folder().tune({"--search-time", "1s"});
  expect_verified(outcome);
  EXPECT_THAT(outcome.out, testing::ContainsRegex("k n=1\n.*(Winner|Tie).*k n=2\n.*(Winner|Tie)"));
}

TEST(KernelOutput, TheWinnersWgslRunsByItself) {
  const KernelFolder folder(KernelFolder::example("quantised"));
  const std::vector<std::string> small{"--axis", "rows=16",           "--axis", "bits=4",
                                       "--axis", "THREADS_PER_ROW=8", "--axis", "THREADS=64"};
  const auto with = [&](const std::string& flag, const std::string& file) {
    std::vector<std::string> flags = small;
    flags.insert(flags.end(), {flag, file});
    return folder.tune(flags);
  };
  const Outcome outcome = with("--wgsl", "-");
  EXPECT_THAT(outcome.out, HasSubstr("Dispatch `main` with 2 x 1 x 1 workgroups"));
  const std::string spec = read_file(folder / "k.toml");
  expect_verified(KernelFolder({{"w.wgsl", outcome.out},
                                {"k.toml",
                                 "version = 1\nshader = 'w.wgsl'\nworkgroups = 2\nsizes = { rows = "
                                 "16, columns = 2048 }\n" +
                                     spec.substr(spec.find("[[uniform]]"))}})
                      .tune());

  const std::string included = read_file(folder / "quantised_blocks.wgsl");
  for (const std::string flag : {"--wgsl", "--junit", "--json"})
    expect_refusal(with(flag, folder / "quantised_blocks.wgsl"), 2, "is an input");
  EXPECT_EQ(read_file(folder / "quantised_blocks.wgsl"), included);
}

TEST(KernelOutput, JunitPassesOnlyWhatIsVerified) {
  SmallKernel kernel{"y[i] = x[i] + f32(bug);", "y[i] = x[i];", "override bug: u32;",
                     "name = 'a<b'\noverrides.bug = [0, 1]"};
  const Outcome outcome = kernel.tune({"--junit", "-"});
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.out,
              testing::ContainsRegex(
                  R"(<testsuite name="a&lt;b" .* tests="2" failures="1" errors="0" skipped="0">)"));
  EXPECT_THAT(outcome.out,
              testing::ContainsRegex(
                  R"(name="a&lt;b bug=1".*<failure message="y.0. is .*>y.0. is .*</failure>)"));
  kernel.plain = "";
  EXPECT_THAT(kernel.tune({"--junit", "-"}).out,
              HasSubstr(R"(tests="2" failures="0" errors="0" skipped="2")"));
}

TEST(CompareOutput, JunitFailsEachRegression) {
  const std::string stored = GPUASSAY_SOURCE_DIR "/tests/data/version-1/";
  const std::vector<std::string> slowed{"compare", stored + "run.json", stored + "run-slowed.json"};
  const Folder folder;
  std::vector<std::string> flags = slowed;
  flags.insert(flags.end(), {"--junit", folder / "out.xml", "--json", "-"});
  const Outcome outcome = command(flags);
  EXPECT_EQ(outcome.code, 1);
  const std::string xml = read_file(folder / "out.xml");
  EXPECT_THAT(xml, HasSubstr("failures=\"" + outcome.json()["regressions"].dump() + "\""));
  EXPECT_THAT(xml, testing::ContainsRegex(R"(<failure message="slower: was .*% in time)"));
  EXPECT_THAT(command({"compare", stored + "run.json", stored + "run.json", "--junit", "-"}).out,
              Not(HasSubstr("<failure")));
}

TEST(KernelInit, WritesASpecThatRunsAndNeverOverwritesOne) {
  const KernelFolder folder({{"k.wgsl", R"(
    #ifdef HALVE
    #define FACTOR 0.5
    #else
    #define FACTOR 2.0
    #endif
    struct Params { count: u32, offset: u32, gain: f32, tint: vec3f }
    struct Item { position: vec3f, id: u32 }
    override bias = 0.5; override doubled = bias * 2;
    @group(0) @binding(0) var<uniform> params: Params;
    @group(0) @binding(1) var<storage, read_write> items: array<Item>;
    @group(1) @binding(0) var<storage, read_write> out: array<DST_TYPE>;
    fn one(i: u32) { if i < params.count { out[i] = FACTOR * items[i + params.offset].position.y * params.gain + doubled; } }
    @compute @workgroup_size(WG_SIZE) fn shade(@builtin(global_invocation_id) id: vec3u) { one(id.x); }
    @compute @workgroup_size(32) fn plain(@builtin(global_invocation_id) id: vec3u) { one(id.x); })"}});
  ASSERT_EQ(command({"kernel", "--init", folder / "k.wgsl"}).code, 0);
  const std::string spec = read_file(folder / "k.toml");
  for (const char* line :
       {"entry = \"shade\"", "workgroups = \"div_up(n, WG_SIZE)\"", "HALVE = [false]",
        "DST_TYPE = [\"f32\"]", "type = \"Item\"", "values.count = \"n\"",
        "values.tint = [1.0, 1.0, 1.0]", "\n# doubled", "role = \"output\""})
    EXPECT_THAT(spec, HasSubstr(line));
  expect_verified(folder.tune());
  expect_refusal(command({"kernel", "--init", folder / "k.wgsl"}), 2, "exists already");
  expect_refusal(command({"kernel", folder / "k.wgsl"}), 2, "--init");

  for (const std::string name : {"blur", "particles", "quantised", "saxpy"}) {
    const KernelFolder example(KernelFolder::example(name));
    std::filesystem::remove(example / "k.toml");
    ASSERT_EQ(command({"kernel", "--init", example / (name + ".wgsl"), example / "k.toml"}).code,
              0);
    // The guessed grid may be too small or the guessed tolerance too tight, but the spec is sound.
    EXPECT_THAT(example.tune().code, testing::AnyOf(0, 3)) << name;
  }
}

}  // namespace
}  // namespace gpuassay::test
