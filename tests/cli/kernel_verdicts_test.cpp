// Wrong kernels that a comparison of plain numbers would let pass, and right ones that it would
// not.
#include "kernel_folder.hpp"

namespace gpuassay::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string copying = "y[i] = x[i];";

TEST(KernelVerdict, AUniformMustHaveAllThatTheShaderReads) {
  const auto with = [](const std::string& values, const std::string& read) {
    return SmallKernel{.main = "y[i] = x[i] + f32(" + read + ");",
                       .plain = "y[i] = x[i] + 3.0;",
                       .declarations =
                           "struct P { n: u32, gain: f32, size: vec3u, pad: u32 } @group(1) "
                           "@binding(0) var<uniform> p: P;",
                       .spec = "[[uniform]]\ngroup = 1\nbinding = 0\nvalues = " + values}
        .tune();
  };
  expect_refusal(with("[{ u32 = 3 }]", "p.gain"), 2,
                 "reads p.gain (f32, word 2 of the uniform), which is given no value");
  expect_refusal(with("[{ u32 = 3 }, { u32 = 3 }]", "p.gain"), 2, "is given as u32");
  expect_refusal(with("[{ f32 = 3 }]", "p.n"), 2, "is given as f32");
  const std::string without_z =
      "[{ u32 = 1 }, { f32 = 1 }, { u32 = 0 }, { u32 = 0 }, { u32 = 2 }, { u32 = 3 }]";
  expect_refusal(with(without_z, "p.size.z"), 2, "p.size.z");
  expect_verified(with(without_z, "p.size.y"));
  expect_verified(with("[{ u32 = 3 }]", "p.n"));

  expect_verified(with("{ size = [1, 2, '1 + 2'] }", "p.size.z"));
  expect_refusal(with("{ n = 3 }", "p.gain"), 2, "no value is given for p.gain");
  expect_refusal(with("{ gian = 3 }", "p.n"), 2,
                 "p has no field gian; the fields of P are: n, gain, size, pad");
  expect_refusal(with("{ size = [1, 2] }", "p.size.x"), 2, "a list of 3");
  expect_refusal(with("{ n = -1 }", "p.n"), 2, "which u32 cannot hold");
}

TEST(KernelVerdict, ValuesFillMatricesArraysAndInnerStructs) {
  expect_verified(SmallKernel{
      .main = "y[i] = x[i] + p.m[1].z + p.lights[1].colour.y + p.lights[0].power + f32(s.count);",
      .plain = "y[i] = x[i] + 6.0 + 20.0 + 0.5 + 7.0;",
      .declarations =
          R"(struct Light { power: f32, colour: vec3f } struct P { m: mat2x3f, lights: array<Light, 2> }
                         struct S { unused: f32, count: u32 }
                         @group(0) @binding(2) var<uniform> p: P; @group(0) @binding(3) var<storage> s: S;)",
      .spec = R"(tolerance = { ulps = 4 }
                 [[uniform]]
                 name = 'p'
                 values.m = [1, 2, 3, 4, 5, 6]
                 values.lights = [{ power = 0.5, colour = 0 }, { power = 1, colour = [10, 20, 30] }]
                 [[buffer]]
                 name = 's'
                 type = 'S'
                 values = { count = 7 })"}
                      .tune());
}

TEST(KernelVerdict, IntegersAreExactBesideFloats) {
  SmallKernel hits{.main = "y[i] = Hit(x[i], i + u32(i == 9));",
                   .plain = "y[i] = Hit(x[i], i);",
                   .declarations = "struct Hit { score: f32, index: u32 }",
                   .spec = "tolerance = { absolute = 0.1, relative = 0.5 }",
                   .y_element = "Hit",
                   .y = "length = 128\nrole = 'output'"};
  expect_refusal(hits.tune(), 3, "y[9].index is 10, not 9");
  hits.y = "type = 'Hit'\nlength = 64\nrole = 'output'\ntolerance.absolute = 1";
  expect_refusal(hits.tune(), 3, "y[9].index is 10, not 9");
  hits.y += "\nfields.index.tolerance.absolute = 1";
  expect_verified(hits.tune());
  hits.y += "\nfields.indices.tolerance.absolute = 1";
  expect_refusal(hits.tune(), 2, "has no field indices; its fields are: score, index");

  SmallKernel counts{.main = "y[i] = i + 1u; x[i] = 3.0;",
                     .plain = "y[i] = i; x[i] = 3.0;",
                     .spec = "tolerance = { absolute = 1 }",
                     .y_element = "u32",
                     .x = "length = 64\nrole = 'output'",
                     .y = "type = 'u32'\nlength = 64\nrole = 'output'"};
  expect_refusal(counts.tune(), 3, "y[0] is 1, not 0");
  // With no floats among the outputs, the tolerance can only be meant for the integers.
  counts.x = "length = 64\nrole = 'scratch'";
  expect_verified(counts.tune());
}

TEST(KernelVerdict, PaddingIsNotCompared) {
  for (const std::string y : {"type = 'vec3f'\nlength = 64", "length = 256"}) {
    SmallKernel kernel{.main = "y[i] = vec3f(x[i]);",
                       .plain = "y[i] = vec3f(x[i]);",
                       .y_element = "vec3f",
                       .y = y + "\nrole = 'output'"};
    expect_verified(kernel.tune());
    kernel.main += "y[5].z = 9.0;";
    expect_refusal(kernel.tune(), 3, "y[5].z is 9");
  }
  expect_refusal(SmallKernel{.main = "y[i] = vec4f();",
                             .y_element = "vec4f",
                             .y = "type = 'vec3f'\nlength = 64\nrole = 'output'"}
                     .tune(),
                 2, "holds vec3<f32>");
}

TEST(KernelVerdict, AnInputMustStayAsItWas) {
  SmallKernel kernel{copying + "let p = &x; if i == 3 { (*p)[i] = 7.0; }", copying};
  expect_refusal(kernel.tune(), 3, "changes its input x: x[3] is 7");
  kernel.plain = "";
  expect_refusal(kernel.tune(), 3, "changes its input x");
  kernel.plain = copying;
  kernel.x += "\nrole = 'scratch'\nrange = [0, 1]";
  expect_verified(kernel.tune());
}

TEST(KernelVerdict, AnInputThatIsOnlyDeclaredWritableNeedsNoRestoring) {
  const Outcome outcome =
      SmallKernel{copying, copying}.tune({"--sample-time", "100ms", "--json", "-"});
  EXPECT_GT(outcome.json()["results"][0]["tuned"]["runs"], 1);
}

TEST(KernelVerdict, AnAnswerThatTestsNothingVerifiesNothing) {
  expect_unverified(
      SmallKernel{"y[i] = 3.0 * sqrt(x[i] - 2.0);", "y[i] = sqrt(x[i] - 2.0);"}.tune(),
      "all NaN or infinite");
  expect_unverified(SmallKernel{"y[i] = exp(x[i] + 900.0);", "y[i] = exp(x[i] + 500.0);"}.tune(),
                    "all NaN or infinite");
  expect_unverified(SmallKernel{.main = "y[i] += 0.0;",
                                .plain = "if i > 99 { y[i] = x[i]; }",
                                .y = "length = 64\nrole = 'inout'"}
                        .tune(),
                    "computes nothing would match");
  expect_unverified(
      SmallKernel{.main = "y[i] = 0.0;", .plain = copying, .spec = "tolerance.absolute = 1"}.tune(),
      "computes nothing would match");
  expect_refusal(SmallKernel{copying, "if i != 7 { y[i] = x[i]; }"}.tune(), 2, "never writes y[7]");
  expect_verified(SmallKernel{"y[i] = 0.0 * x[i];", "y[i] = 0.0;"}.tune());
  const Outcome some = SmallKernel{"y[i] = sqrt(x[i]);", "y[i] = sqrt(x[i]);"}.tune();
  expect_verified(some);
  EXPECT_THAT(some.out, HasSubstr("numbers in y are NaN or infinite"));
}

TEST(KernelVerdict, AReferenceThatIsTheKernelItselfIsPointedOut) {
  EXPECT_THAT((SmallKernel{copying, "", "", "[reference]"}.tune().out),
              HasSubstr("the kernel's own entry point"));
  const Outcome outcome =
      SmallKernel{"y[i] = x[i] + OFFSET;", "", "#ifndef OFFSET\n#define OFFSET 1.0\n#endif",
                  "reference.define = 'OFFSET=0.0'"}
          .tune();
  expect_refusal(outcome, 3, "y[0] is");
}

TEST(KernelVerdict, WithNoAnswerAKernelThatWritesNothingCannotWin) {
  for (const std::string role : {"output", "inout"}) {
    const Outcome outcome = SmallKernel{.main = "if i < count { y[i] = x[i]; }",
                                        .declarations = "override count: u32;",
                                        .spec = "overrides.count = [0, 60]",
                                        .y = "length = 64\nrole = '" + role + "'"}
                                .tune();
    expect_refusal(outcome, 3, "count=0: the kernel writes none of its output");
    EXPECT_THAT(outcome.out, HasSubstr("Winner: count=60"));
    EXPECT_EQ(outcome.out.find("4 of the numbers in y were never written") != std::string::npos,
              role == "output");
  }
}

TEST(KernelVerdict, WorkgroupMemoryIsCountedFromTheShader) {
  const Outcome outcome =
      SmallKernel{.main = "tile[i].a = x[i]; workgroupBarrier(); y[i] = tile[i].a;",
                  .plain = copying,
                  .declarations = R"(override rows: u32; struct Cell { a: f32, b: vec3f }
                                         var<workgroup> tile: array<Cell, rows * 64>; var<workgroup> unused: array<f32, 99999>;)",
                  .spec = "overrides.rows = [1, 128]"}
          .tune();
  expect_verified(outcome);
  EXPECT_THAT(
      outcome.out,
      HasSubstr(
          "rows=128  skipped: 262144 bytes of workgroup memory are over this device's limit of"));
}

TEST(KernelVerdict, AStorePastTheEndIsNotVerifiedAndDoesNotBeatAGuardedOne) {
  SmallKernel kernel{.plain = "if i < 60 { y[i] = 2.0 * x[i]; }",
                     .x = "length = 60",
                     .y = "length = 60\nrole = 'output'"};
  for (const std::string guard : {"true", "i <= arrayLength(&y)"}) {
    kernel.main = "if " + guard + " { y[i] = 2.0 * x[min(i, 59)]; }";
    expect_unverified(kernel.tune(), "a store goes past the end of y");
  }
  kernel.main = "let p = &y; if i < arrayLength(p) && i < arrayLength(&x) { y[i] = 2.0 * x[i]; }";
  expect_verified(kernel.tune());

  // The guarded configuration is by far the slower.
  kernel.main = "if guarded && i >= 60 { return; } y[i] = 2.0 * x[min(i, 59)];";
  kernel.declarations = "override guarded: bool;";
  kernel.spec = "overrides.guarded = [false, true]\n[[pass]]\nrepeat = 'guarded ? 50 : 1'";
  EXPECT_THAT(kernel.tune().out,
              testing::ContainsRegex("past the end.*in guarded=false.\n  Winner: guarded=true"));
}

TEST_F(MesaGl, AReferenceWhoseLoopsAreCutShortVerifiesNothing) {
  const auto walking = [](const std::string& main, const std::string& plain) {
    return SmallKernel{
        .main = "y[i] = walk(i, " + main + ");",
        .plain = "y[i] = walk(i, " + plain + ");",
        .declarations =
            "fn walk(seed: u32, turns: u32) -> f32 { var s = seed; var k = 0u; while k < turns { s "
            "= s * 69069u + (s >> 9u) + 1u; k++; } return f32(s); }"}
        .folder()
        .tune({}, {}, hide_vulkan);
  };
  expect_verified(walking("1000", "1000"));
  // Newer releases of Mesa run the whole loop.
  const Outcome outcome = walking("100000", "200000");
  if (outcome.code != 3) expect_unverified(outcome, "cuts loops short after 65535");
}

TEST(KernelVerdict, OnlyWhatAnEntryPointUsesNeedsBinding) {
  SmallKernel kernel{copying, "let debug = x[i]; y[i] = debug;",
                     "@group(0) @binding(5) var<storage, read_write> debug: array<u32>; @group(3) "
                     "@binding(0) var depth: texture_depth_2d;"};
  expect_verified(kernel.tune());
  kernel.spec = "[[buffer]]\nname = 'log'\nbinding = 5\ntype = 'u32'\nlength = 4";
  expect_verified(kernel.tune());
  kernel.spec = "";
  kernel.main += "debug[0] = 1u;";
  expect_refusal(kernel.tune(), 2, "no [[buffer]] for `debug` (group 0, binding 5)");
}

TEST(KernelVerdict, WorkgroupMemoryIsBlamedOnlyIfZeroingItMendsTheKernel) {
  // Lavapipe's workgroups follow each other through the same memory, so the first leaves it dirty.
  SmallKernel kernel{
      .main =
          "atomicAdd(&bins.counts[i % 2], 1u); workgroupBarrier(); y[i] = x[i] * "
          "f32(atomicLoad(&bins.counts[1]));",
      .plain = "y[i] = x[i] * 32.0;",
      .declarations =
          "struct Bins { v: vec3f, counts: array<atomic<u32>, 2> } var<workgroup> bins: Bins;",
      .spec = "[[pass]]\nworkgroups = [1, 64]"};
  expect_refusal(kernel.tune(), 3, "the limit is this runtime's; gpuassay's Node command");
  kernel.plain = "y[i] = x[i] * 31.0;";
  const Outcome outcome = kernel.tune();
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.err, Not(HasSubstr("workgroup")));
}

TEST(KernelVerdict, ValidWgslThatTheRuntimeRefusesIsBlamedOnTheRuntime) {
  const std::string hint =
      "the limit is this runtime's: wgpu-native cannot compile it. gpuassay's Node command can";
  for (const auto& [declarations, body] : std::vector<std::pair<std::string, std::string>>{
           {"fn put(to: ptr<storage, array<f32>, read_write>) { (*to)[0] = 1.0; }", "put(&y);"},
           {"enable f16;", "y[i] = f32(bitcast<vec2<f16>>(i).x);"},
           {"enable f16;", "let word: u32 = bitcast<u32>(vec2(f16(i), 1h)); y[i] = f32(word);"},
           {"var<workgroup> n: atomic<u32>;",
            "let count: u32 = workgroupUniformLoad(&n); y[i] = f32(count);"},
           {"enable subgroups;", "y[i] = subgroupShuffleXor(x[i], 1);"}})
    expect_refusal(SmallKernel{body, "", declarations}.tune(), 2, hint);
  const Outcome typo =
      SmallKernel{"y[i] = f32(bitcast<vec2<f16>>(j).x);", "", "enable f16;"}.tune();
  EXPECT_EQ(typo.code, 2);
  EXPECT_THAT(typo.err, Not(HasSubstr("runtime")));
}

}  // namespace
}  // namespace gpuassay::test
