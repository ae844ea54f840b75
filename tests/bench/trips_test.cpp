// The proof of a long run of an arithmetic probe must depend on the arithmetic of every trip.
#include "support/benchmarks.hpp"
#include "support/errors.hpp"
#include "support/mutation.hpp"

namespace gpuassay::test {
namespace {

class LongRunOf : public testing::TestWithParam<std::string> {
 protected:
  /// Checks a run of 300 trips, in which the trips that fit `condition` do no arithmetic. The loop
  /// still counts them, and still starts its laps.
  static void check_skipping(const std::string& condition) {
    const gpu::Device device({.rewrite_shader = [&](std::string_view name, std::string wgsl) {
      if (name != GetParam()) return wgsl;
      const std::size_t first = before_first_step(wgsl);
      wgsl.insert(wgsl.find("\n  }", first), "}\n");
      return wgsl.insert(first, "if !(" + condition + ") {");
    }});
    const bench::Definition probe = benchmark(GetParam());
    bench::Workbench bench(device, small_budget, 1);
    measure::Fields point{{"steps_per_trip", std::int64_t{4}}, {"threads", std::int64_t{256}}};
    probe.kernels.front().at(point).job(bench, 300).check();
  }

  void SetUp() override {
    for (const Feature feature : benchmark(GetParam()).needs) {
      if (!Context().adapter().has(feature)) GTEST_SKIP() << "needs " << name(feature);
    }
  }
};

TEST_P(LongRunOf, MissesTheArithmeticOfLateTrips) {
  check_skipping("trip >= 300u");
  for (const char* condition : {"trip >= 2u", "trip == 201u"})
    EXPECT_THAT([&] { check_skipping(condition); }, throws(ErrorCode::device_incorrect))
        << condition;
}

INSTANTIATE_TEST_SUITE_P(Probe, LongRunOf, testing::ValuesIn(chain_probes()),
                         [](const auto& test) { return test_name(test.param); });

TEST(LongRun, ThatContinuesFromItsThirdTripIsWrong) {
  for (const char* id : {"f32-fma-scalar", "f16-fma-vec4", "f32-sqrt", "f32-fma-latency"}) {
    const Context context(
        {.rewrite_shader = mutate(id, "trip++) {", "trip++) { if trip >= 2u { continue; }")});
    bench::Definition probe = benchmark(id);
    // A slow device would otherwise calibrate to two trips, and rightly pass.
    probe.kernels = {probe.kernels.front().at({{"threads", std::int64_t{256}}})};
    probe.kernels.front().sizes = [](const auto&) {
      return measure::SizeRange{.min_size = 64, .max_size = 64};
    };
    const measure::Row row = run_quickly(context, {probe}).front();
    if (row.status != measure::Status::skipped) {
      EXPECT_EQ(name(row.status), "wrong") << id;
    }
  }
}

}  // namespace
}  // namespace gpuassay::test
