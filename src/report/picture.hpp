// A laid-out graph as SVG or PNG.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace gpuassay::report {

struct Drawing {
  /// For each node. A node's area goes with its rank.
  std::span<const float> x;
  std::span<const float> y;
  std::span<const float> ranks;
  std::function<std::string(std::size_t)> name;
  /// For each edge. Of very many, an even sample is drawn.
  std::span<const std::uint32_t> sources;
  std::span<const std::uint32_t> targets;
};

std::string svg(const Drawing& drawing);
std::string png(const Drawing& drawing);

}  // namespace gpuassay::report
