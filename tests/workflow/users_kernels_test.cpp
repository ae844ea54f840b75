// Users' kernels are run many times in a sample, and every run must be proved.
#include <gmock/gmock.h>

#include "gpuassay/gpuassay.hpp"
#include "support/wrapped_backend.hpp"
#include "workflow/measure.hpp"

namespace gpuassay::test {
namespace {

/// Samples so long that each has the greatest number of runs.
const workflow::MeasureOptions many_runs{.quick = true,
                                         .overrides = {[](measure::Settings& settings) {
                                           settings.memory_budget = 64 << 20;
                                           settings.sample_time = measure::Seconds(0.2);
                                         }}};

void expect_dropped_runs_to_be_caught(const auto& request) {
  const measure::Row sound = workflow::kernel(request, {}).result.rows.at(0);
  EXPECT_EQ(name(sound.status), "ok") << sound.reason;
  EXPECT_GT(measure::number(sound.tuned, "runs"), 1);

  const workflow::Host host{.open = [](const auto&) { return context_that_runs_one_pass(); }};
  const measure::Row row = workflow::kernel(request, {host}).result.rows.at(0);
  EXPECT_EQ(name(row.status), "wrong");
  EXPECT_FALSE(row.figures());
}

TEST(UsersKernel, FromASpecInMemoryIsWrongIfRunsAreDropped) {
  const base::Files files({{"folder/double.toml", R"(
    version = 1
    shader = "double.wgsl"
    workgroup_size = 64
    workgroups = 1
    buffer = [{ name = "x", binding = 0, type = "f32", length = 64 },
              { name = "y", binding = 1, type = "f32", length = 64, role = "output" }]
    reference = { entry = "plain" })"},
                           {"folder/double.wgsl", R"(
    @group(0) @binding(0) var<storage, read> x: array<f32>;
    @group(0) @binding(1) var<storage, read_write> y: array<f32>;
    @compute @workgroup_size(64)
    fn main(@builtin(local_invocation_index) i: u32) { y[i] = 2.0 * x[i]; }
    @compute @workgroup_size(64)
    fn plain(@builtin(local_invocation_index) i: u32) { y[i] = x[i] + x[i]; })"}});
  expect_dropped_runs_to_be_caught(
      workflow::KernelRequest{.spec = "folder/double.toml", .files = files, .options = many_runs});
}

TEST(UsersKernel, AnEndlessLoopCanBeStoppedBeforeItHangsTheDevice) {
  const base::Files files({{"k.toml", R"(
    version = 1
    shader = "k.wgsl"
    workgroups = 1
    overrides.stride = [1, 0]
    buffer = [{ name = "y", type = "u32", length = 64, role = "output" }])"},
                           {"k.wgsl", R"(
    @group(0) @binding(0) var<storage, read_write> y: array<u32>;
    override stride: u32;
    fn root(n: u32) -> u32 { var r = 0u; loop { if r * r >= n { return r; } r++; } return 0u; }
    @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {
      for (var k = 0u; k < 300; k += stride) {
        for (var j = 0u; j < 2; j++) { y[i] = root(i + k); workgroupBarrier(); }
      }
    })"}});
  workflow::KernelRequest request{
      .spec = "k.toml", .files = files, .options = many_runs, .tries_loops = true};
  request.options.timeout = measure::Seconds(4);
  const std::vector<measure::Row> rows = workflow::kernel(request, {}).result.rows;
  EXPECT_EQ(name(rows.at(0).status), "unverified") << rows[0].reason;
  EXPECT_THAT(rows.at(1).reason, testing::StartsWith("k.wgsl:6:7: this loop may never end"));
}

TEST(UsersKernel, FromAProgramIsWrongIfRunsAreDropped) {
  const auto make = [](const Context& gpu, const Point&) {
    const auto input = gpu.upload(std::vector<std::uint32_t>{1, 2, 3});
    const auto sum = gpu.allocate<std::uint32_t>(1);
    return Case{.run = [=](Batch& batch) { reduce(batch, input, {.output = sum}); },
                .outputs = {sum},
                .check = [=] { return gpu.download(sum).front() == 6; }};
  };
  expect_dropped_runs_to_be_caught(workflow::ProgramKernelsRequest{
      .benchmarks = {{.name = "sum", .make = make}}, .options = many_runs});
}

}  // namespace
}  // namespace gpuassay::test
