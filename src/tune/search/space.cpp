#include "tune/search/space.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "base/sizes.hpp"

namespace gpuassay::tune {
namespace {

constexpr std::uint64_t max_space_points = 1'000'000'000'000'000'000;
/// Bounds the time of one `draw` where the constraints allow almost nothing.
constexpr int max_points_tested = 200'000;
/// Of an axis with more values than this on one side, the far ones are no neighbours.
constexpr int max_reach = 8;

}  // namespace

Space::Space(const std::vector<measure::Axis>& axes, measure::Fields problem, Test is_allowed)
    : problem_(std::move(problem)), is_allowed_(std::move(is_allowed)) {
  for (const measure::Axis& axis : axes) {
    if (axis.sizes_the_problem) continue;
    if (!base::product_fits(size_, axis.values.size(), max_space_points))
      throw Error(ErrorCode::invalid_argument, "the axes span over the limit of 10^18 points");
    size_ *= axis.values.size();
    std::ranges::stable_sort(axes_.emplace_back(axis).values, {},
                             [](const measure::Field& value) { return measure::number(value); });
  }
  stride_ = static_cast<std::uint64_t>(static_cast<double>(size_) / std::numbers::phi);
  while (std::gcd(stride_, size_) != 1) ++stride_;
}

measure::Fields Space::point_at(const Coordinates& place) const {
  measure::Fields point = problem_;
  for (std::size_t i = 0; i < axes_.size(); ++i) point[axes_[i].name] = axes_[i].values[place[i]];
  return point;
}

std::optional<Coordinates> Space::place_of(const measure::Fields& point) const {
  if (!std::ranges::includes(point, problem_)) return std::nullopt;
  Coordinates place;
  for (const measure::Axis& axis : axes_) {
    const auto value = std::ranges::find(axis.values, point.at(axis.name));
    if (value == axis.values.end()) return std::nullopt;
    place.push_back(static_cast<std::uint16_t>(value - axis.values.begin()));
  }
  return place;
}

std::vector<Coordinates> Space::draw(std::size_t count) {
  std::vector<Coordinates> places;
  for (int tested = 0; tested < max_points_tested && places.size() < count && drawn_ < size_;
       ++tested, ++drawn_) {
    Coordinates place;
    std::uint64_t rest = next_;
    for (const measure::Axis& axis : axes_) {
      place.push_back(static_cast<std::uint16_t>(rest % axis.values.size()));
      rest /= axis.values.size();
    }
    next_ = (next_ + stride_) % size_;
    if (is_allowed_(point_at(place))) places.push_back(std::move(place));
  }
  return places;
}

std::vector<Coordinates> Space::neighbours_of(const Coordinates& place) const {
  std::vector<Coordinates> all;
  const auto moved = [&](Coordinates from, std::size_t axis,
                         int steps) -> std::optional<Coordinates> {
    const int index = from[axis] + steps;
    if (steps == 0 || index < 0 || std::cmp_greater_equal(index, axes_[axis].values.size()))
      return std::nullopt;
    from[axis] = static_cast<std::uint16_t>(index);
    if (is_allowed_(point_at(from))) all.push_back(from);
    return from;
  };
  for (std::size_t a = 0; a < axes_.size(); ++a) {
    for (int steps = -max_reach; steps <= max_reach; ++steps) {
      const std::optional<Coordinates> once = moved(place, a, steps);
      for (std::size_t b = 0; once && std::abs(steps) == 1 && b < a; ++b) {
        moved(*once, b, -1);
        moved(*once, b, 1);
      }
    }
  }
  return all;
}

}  // namespace gpuassay::tune
