#include "bench/arithmetic/value.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace gpuassay::bench {
namespace {

using enum Type;

std::pair<double, double> ends(const Value& value) {
  return {value.lanes[0].range.low, value.lanes[0].range.high};
}

TEST(Value, ExactResultsLeaveNoTolerance) {
  for (const Type type : {f16, f32, f64}) {
    EXPECT_EQ(ends(Value(type, {3}) * Value(type, {-2.5}) + Value(type, {0.25})),
              std::pair(-7.25, -7.25));
  }
}

TEST(Value, AnInexactResultMayRoundEitherWayAndNoFurther) {
  EXPECT_EQ(ends(Value(f16, {2048}) + Value(f16, {1})), std::pair(2048.0, 2050.0));
  EXPECT_EQ(ends(Value(f32, {-0x1p24}) - Value(f32, {1})), std::pair(-0x1p24 - 2, -0x1p24));
  EXPECT_EQ(ends(Value(f64, {1}) + Value(f64, {0x1p-60})), std::pair(1.0, 1 + 0x1p-52));
}

TEST(Value, ASubnormalMayBeFlushed) {
  EXPECT_EQ(ends(Value(f16, {0x1p-10}) * Value(f16, {0x1p-10})), std::pair(0.0, 0x1p-20));
}

TEST(Value, AChainHoldsBothTheFusedAndTheUnfusedResult) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> draw(-1, 1);
  float fused = draw(random);
  float unfused = fused;
  Value bound(f32, {fused});
  for (int step = 0; step < 1000; ++step) {
    const float a = draw(random);
    const float b = draw(random);
    fused = std::fma(fused, a, b);
    const volatile float product = unfused * a;
    unfused = product + b;
    bound = bound * Value(f32, {a}) + Value(f32, {b});
    const Interval range = bound.lanes[0].range;
    ASSERT_TRUE(range.contains(fused) && range.contains(unfused));
    ASSERT_LT(range.high - range.low, 1e-5);
  }
}

TEST(Value, FunctionsGetTheErrorThatWgslAllows) {
  // 2.5 units in the last place, of which a float can be off by two.
  EXPECT_EQ(ends(Value(f32, {3}) / Value(f32, {2})),
            std::pair(1.5 - 2 * 0x1p-23, 1.5 + 2 * 0x1p-23));
  EXPECT_EQ(ends(cos(Value(f16, {0}))).second, 1 + 0x1p-7);
  EXPECT_NEAR(ends(sin(Value(f32, {1}))).first, std::sin(1.0) - 0x1p-11, 0x1p-24);
}

TEST(Value, IntegersWrap) {
  EXPECT_EQ((Value(i32, {0x7fffffff}) + Value(i32, {1})).lanes[0].integer, -0x80000000LL);
  EXPECT_EQ((Value(u32, {0xffffffff}) * Value(u32, {2})).lanes[0].integer, 0xfffffffe);
  EXPECT_EQ(dot4_packed({u32, {0x01ff0002}}, {u32, {0x0304ff05}}, true).lanes[0].integer, 9);
  EXPECT_EQ(dot4_packed({u32, {0x01ff0002}}, {u32, {0x0304ff05}}, false).lanes[0].integer, 1033);
}

TEST(Value, AReferenceThatCouldNotFailIsRefused) {
  EXPECT_THROW(Value(f16, {60000}) + Value(f16, {60000}), std::logic_error);
  EXPECT_THROW(sin(Value(f32, {4})), std::logic_error);
  EXPECT_THROW(sqrt(Value(f32, {-1})), std::logic_error);
  EXPECT_THROW(Value(f16, {0.1}), std::logic_error);
}

}  // namespace
}  // namespace gpuassay::bench
