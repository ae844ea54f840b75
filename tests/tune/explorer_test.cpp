#include "tune/search/explorer.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace gpuassay::tune {
namespace {

std::vector<measure::Axis> axes_with(int count, std::int64_t values) {
  std::vector<measure::Axis> axes;
  for (int i = 0; i < count; ++i) {
    measure::Axis& axis =
        axes.emplace_back(measure::Axis{std::string(1, static_cast<char>('a' + i))});
    for (std::int64_t value = values; value-- > 0;) axis.values.emplace_back(value);
  }
  return axes;
}

/// Tries up to `budget` places, and checks that none comes twice.
Speeds explored(Explorer explorer, std::size_t budget,
                const std::function<double(const Coordinates&)>& speed) {
  Speeds tried;
  while (tried.size() < budget) {
    const std::vector<Coordinates> places = explorer.next(tried, 8);
    if (places.empty()) break;
    for (const Coordinates& place : places) EXPECT_TRUE(tried.emplace(place, speed(place)).second);
  }
  return tried;
}

TEST(Explorer, UsesUpASmallSpaceAndKeepsToItsConstraints) {
  const Space space(axes_with(3, 5), {},
                    [](const measure::Fields& point) { return point.at("a") != point.at("b"); });
  const Speeds tried =
      explored({space, 1}, 1000, [](const Coordinates& place) { return place[2]; });
  EXPECT_EQ(tried.size(), 100);
  for (const auto& one : tried) EXPECT_NE(one.first[0], one.first[1]);
}

TEST(Explorer, FindsThePeakOfAMillionPointsInTwoHundredTries) {
  // Two pairs of axes trade against each other, and a region fails altogether.
  const auto speed = [](const Coordinates& p) {
    if (p[0] * p[1] > 40) return 0.0;
    const double distance = std::abs(p[0] + p[1] - 9) + std::abs(p[0] - 6) + std::abs(p[2] - p[3]) +
                            std::abs(p[3] - 2) + 0.5 * std::abs(p[4] - 7) + 0.1 * p[5];
    return 1 / (1 + 0.1 * distance);
  };
  for (std::uint32_t seed = 0; seed < 3; ++seed) {
    double best = 0;
    for (const auto& one : explored(
             {Space(axes_with(6, 10), {}, [](const auto&) { return true; }), seed}, 200, speed))
      best = std::max(best, one.second);
    // Four points in the million are this fast.
    EXPECT_GT(best, 1 / 1.035) << seed;
  }
}

}  // namespace
}  // namespace gpuassay::tune
