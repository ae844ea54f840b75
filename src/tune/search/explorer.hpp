// Chooses which configurations to time next, from the speeds of those that have been timed.
//
// The first are drawn at random. After that, a Gaussian process predicts the speed of each
// candidate, and how unsure that prediction is, from the timed configurations that are like it. The
// candidates that could be fastest come next.
#pragma once

#include <map>
#include <random>

#include "tune/search/space.hpp"

namespace gpuassay::tune {

/// Runs per second, by place. It is 0 for a configuration that failed.
using Speeds = std::map<Coordinates, double>;

class Explorer {
 public:
  Explorer(Space space, std::uint32_t seed) : space_(std::move(space)), random_(seed) {}

  const Space& space() const { return space_; }

  /// Up to `count` places that are not in `tried`. Returns none once the space is used up.
  std::vector<Coordinates> next(const Speeds& tried, std::size_t count);

 private:
  Space space_;
  std::mt19937 random_;
  /// Untried places from all over the space, in random order.
  std::vector<Coordinates> sample_;
};

}  // namespace gpuassay::tune
