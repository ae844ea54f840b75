// A laid-out graph as SVG or PNG.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace gpuassay::report {

struct Drawing {
  /// The position, PageRank and name of each node. A node's area is proportional to its rank.
  std::span<const float> x;
  std::span<const float> y;
  std::span<const float> ranks;
  std::function<std::string(std::size_t)> name;
  /// The two ends of each edge. If there are very many edges, an evenly spaced sample is drawn.
  std::span<const std::uint32_t> sources;
  std::span<const std::uint32_t> targets;
};

std::string svg(const Drawing& drawing);
std::string png(const Drawing& drawing);

}  // namespace gpuassay::report
