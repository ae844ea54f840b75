#pragma once

#include <functional>
#include <optional>

#include "measure/fields.hpp"

namespace gpuassay::tune {

/// For each axis of a space, the index of one of its values.
using Coordinates = std::vector<std::uint16_t>;

/// The configurations of one problem size, of which there may be far too many to list.
class Space {
 public:
  using Test = std::function<bool(const measure::Fields&)>;

  /// `problem` sets the axes that are sizes. Throws invalid_argument past 10^18 points.
  Space(const std::vector<measure::Axis>& axes, measure::Fields problem, Test is_allowed);

  /// Those that are not sizes. Numbers are in rising order, so that neighbours are alike.
  const std::vector<measure::Axis>& axes() const { return axes_; }
  measure::Fields point_at(const Coordinates& place) const;
  /// Returns nothing for a point of another problem.
  std::optional<Coordinates> place_of(const measure::Fields& point) const;

  /// Up to `count` allowed places that no earlier call has returned, spread evenly over the space.
  std::vector<Coordinates> draw(std::size_t count);
  /// The allowed places that differ from `place` in one axis, or by a single step in each of two.
  std::vector<Coordinates> neighbours_of(const Coordinates& place) const;

 private:
  std::vector<measure::Axis> axes_;
  measure::Fields problem_;
  Test is_allowed_;
  std::uint64_t size_ = 1;
  /// `draw` steps through all the points by a stride that has no factor in common with their
  /// number.
  std::uint64_t stride_ = 1;
  std::uint64_t next_ = 0;
  std::uint64_t drawn_ = 0;
};

}  // namespace gpuassay::tune
