// A check that cannot fail is worth nothing, so every family is run with faults in its shader.
#include "support/mutation.hpp"

#include <fmt/format.h>

#include "support/benchmarks.hpp"
#include "support/errors.hpp"

namespace gpuassay::test {
namespace {

struct Mutation {
  std::string id;
  std::string fault;
  std::string from;
  std::string to;
  std::string reason = "wrong value";
};

std::vector<Mutation> mutations() {
  const std::string never = "never written";
  return {
      {"f32-fma-scalar", "trips_dropped", "trip++", "trip += 2u"},
      {"f32-fma-scalar", "wrong_operator", "x_3 * a + a", "x_3 / a + a"},
      {"f32-fma-scalar", "unwritten", "output[first + 2u] =", "_ =", never},
      {"f32-fma-scalar", "unwritten_late", "output[first + 2u] = f32(x_2);",
       "if thread != 200u { output[first + 2u] = x_2; }", never},
      {"f32-fma-scalar", "nan", "= f32(x_1)", "= bitcast<f32>(0x7fc00000u + zero)", "nan"},
      {"f32-fma-scalar", "one_ulp", "= f32(x_1)", "= bitcast<f32>(bitcast<u32>(x_1) + 1u)"},
      {"f16-fma-vec4", "wrong_operator", "* a + a", "* a - a"},
      {"f64-fma-scalar", "single_precision", "= f64(x_0)", "= f64(f32(x_0) + f32(zero))"},
      {"f32-fma-mat4", "wrong_column", "w1 * x_0.y", "w1 * x_0.z"},
      {"f32-fma-matvec", "wrong_row", "dot(w5,", "dot(w6,"},
      {"i32-mad-scalar", "wrong_operator", "y_0 * y_0", "y_0 + y_0"},
      {"i32-mad-scalar", "unwritten", "output[first + 1u] =", "_ =", never},
      {"i8-dp4a", "unsigned", "dot4I8Packed", "dot4U8Packed"},
      {"f32-sqrt", "wrong_function", "sqrt(", "inverseSqrt("},
      {"f16-div", "wrong_operator", "b / x_0", "b * x_0"},
      {"f32-sincos", "function_dropped", "sin(cos(", "(cos("},
      {"i32-f32-convert", "rounds", "i32(f32(x_0) * a)", "i32(f32(x_0) * a + 0.5)"},
      {"read-linear", "load_dropped", "v += v1;", ""},
      {"read-linear", "wrong_operator", "v += v1;", "v ^= v1;"},
      {"read-linear", "unwritten", "if lane == 0u { sums", "if lane == 0u && tile != 3u { sums",
       never},
      {"write-linear", "unwritten_late", "output[first + 0u] = v0;",
       "if first != 100000u { output[first] = v0; }", never},
      {"write-linear", "constant", "= v0;", "= vec4u(1u);"},
      {"copy-linear", "tiles_dropped", "tile >= parameters.tiles", "tile >= parameters.tiles - 1u",
       never},
      {"copy-linear", "reads_from_cache", "input[first + 0u]", "input[first % 65536u]"},
  };
}

class Mutated : public testing::TestWithParam<Mutation> {};

TEST_P(Mutated, IsWrongAndHasNoValue) {
  const Mutation& mutation = GetParam();
  const Context context({.rewrite_shader = mutate(mutation.id, mutation.from, mutation.to)});
  const measure::Row row = run_quickly(context, {benchmark(mutation.id)}).front();
  if (row.status == measure::Status::skipped) GTEST_SKIP() << row.reason;
  EXPECT_EQ(name(row.status), "wrong");
  EXPECT_THAT(row.reason, testing::HasSubstr(mutation.reason));
  EXPECT_FALSE(row.figures());
}

INSTANTIATE_TEST_SUITE_P(Shader, Mutated, testing::ValuesIn(mutations()), [](const auto& test) {
  return test_name(test.param.id) + "_" + test.param.fault;
});

std::vector<std::string> chain_probes() {
  std::vector<std::string> ids;
  for (const bench::Benchmark& entry : bench::catalogue()) {
    if (entry.kernels.front().shape.contains("steps_per_trip")) ids.push_back(entry.id);
  }
  return ids;
}

class LongestChain : public testing::TestWithParam<std::string> {};

TEST_P(LongestChain, MissesEvenOneStepOfOneChain) {
  const gpu::Device device({.rewrite_shader = [](std::string_view name, std::string wgsl) {
    if (name != GetParam()) return wgsl;
    const std::size_t first_step = wgsl.find('\n', wgsl.find("trip++"));
    return wgsl.erase(first_step, wgsl.find('\n', first_step + 1) - first_step);
  }});
  const bench::Benchmark probe = benchmark(GetParam());
  for (const Feature feature : probe.needs) {
    if (!device.adapter().has(feature)) GTEST_SKIP() << "needs " << name(feature);
  }
  const bench::Kernel kernel = std::ranges::max(
      probe.kernels, {}, [](const bench::Kernel& k) { return k.shape.at("steps_per_trip"); });
  bench::Workbench bench(device, small_budget, 1);
  EXPECT_THAT(kernel.job(bench, 1).check, throws(ErrorCode::device_incorrect, "wrong value"));
}

INSTANTIATE_TEST_SUITE_P(Probe, LongestChain, testing::ValuesIn(chain_probes()),
                         [](const auto& test) { return test_name(test.param); });

TEST(LongRun, IsProvedByItsTripCounter) {
  const gpu::Device device(
      {.rewrite_shader = mutate("f32-sqrt", "< parameters.trips", "< min(parameters.trips, 3u)")});
  bench::Workbench bench(device, small_budget, 1);
  EXPECT_THAT(benchmark("f32-sqrt").kernels.front().job(bench, 2000).check,
              throws(ErrorCode::device_incorrect, "trips, found 3"));
}

TEST(Checker, ThatDoesNothingCannotPass) {
  const Context context({.rewrite_shader = mutate("periodic", "i < end", "i < first")});
  EXPECT_THAT(run_quickly(context, {benchmark("copy-linear")}).front().reason,
              testing::HasSubstr("compared 0 of"));
}

}  // namespace
}  // namespace gpuassay::test
