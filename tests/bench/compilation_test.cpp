#include "bench/compilation.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <future>

#include "support/errors.hpp"

namespace gpuassay::test {
namespace {

gpu::Shader shader_named(std::string name) {
  return {.source = {"store", R"(
            @group(0) @binding(0) var<storage, read_write> word: u32;
            @compute @workgroup_size(1) fn main() { word = 1u; })"},
          .label = std::move(name)};
}

TEST(Compilation, CompilesEachShaderOnce) {
  std::atomic<int> compiled = 0;
  const gpu::Device device({.rewrite_shader = [&](std::string_view, std::string wgsl) {
    ++compiled;
    return wgsl;
  }});
  bench::Compilation compilation(device,
                                 {{shader_named("a")}, {}, {shader_named("a"), shader_named("b")}});
  compilation.wait_for(2, [] {});
  EXPECT_EQ(compilation.remaining(), 0);
  device.source_hash(shader_named("b"));
  EXPECT_EQ(compiled, 2);
}

TEST(Compilation, AStageDoesNotWaitForLaterStages) {
  if (base::thread_count() == 1) GTEST_SKIP() << "needs two cores";
  std::promise<void> release;
  const std::shared_future<void> released = release.get_future();
  const gpu::Device device({.rewrite_shader = [&](std::string_view name, std::string wgsl) {
    if (name == "late") released.wait();
    return wgsl;
  }});
  bench::Compilation compilation(device, {{shader_named("early")}, {shader_named("late")}});
  compilation.wait_for(0, [] {});
  EXPECT_EQ(compilation.remaining(), 1);
  release.set_value();
  compilation.wait_for(1, [] {});
  EXPECT_EQ(compilation.remaining(), 0);
}

TEST(Compilation, ABadShaderFailsOnlyWhereItIsUsed) {
  const gpu::Device device({.rewrite_shader = [](std::string_view name, const std::string& wgsl) {
    return name == "bad" ? "not WGSL" : wgsl;
  }});
  bench::Compilation compilation(device, {{shader_named("bad"), shader_named("good")}});
  compilation.wait_for(0, [] {});
  EXPECT_NE(device.source_hash(shader_named("good")), 0);
  EXPECT_THAT([&] { device.source_hash(shader_named("bad")); },
              throws(ErrorCode::shader_compile, "shader bad"));
}

TEST(Compilation, PassesOnWhatTheRewriterThrows) {
  const gpu::Device device(
      {.rewrite_shader = [](std::string_view, const std::string&) -> std::string {
        throw Error(ErrorCode::invalid_argument, "refused");
      }});
  bench::Compilation compilation(device, {{shader_named("a"), shader_named("b")}});
  EXPECT_THAT([&] { compilation.wait_for(0, [] {}); },
              throws(ErrorCode::invalid_argument, "refused"));
}

}  // namespace
}  // namespace gpuassay::test
