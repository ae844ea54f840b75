#include "analysis/memory_levels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "analysis/noise.hpp"
#include "measure/statistics.hpp"

namespace gpuassay::analysis {
namespace {

/// Within a level, doubling the working set adds less than this to the latency.
constexpr double flat_ratio = 1.15;
/// Levels differ by more than this. Smaller steps come from TLBs and from the far half of a cache.
constexpr double level_ratio = 1.4;

using Curve = std::map<std::uint64_t, double>;

/// `figure` gives the value of a row that has figures.
Curve curve(std::span<const measure::Row> rows, std::string_view id,
            const std::function<double(const measure::Row&)>& figure) {
  Curve points;
  for (const measure::Row& row : rows) {
    if (row.id == id && row.figures())
      points[std::get<std::int64_t>(row.params.at("working_set_bytes"))] = figure(row);
  }
  return points;
}

struct Plateau {
  std::vector<double> latencies;
  std::uint64_t last_bytes = 0;

  double latency() const { return measure::summarize(latencies).median; }
};

std::vector<Plateau> plateaus(const Curve& latency) {
  std::vector<Plateau> runs;
  for (const auto& [bytes, seconds] : latency) {
    if (runs.empty() || seconds > runs.back().latencies.back() * flat_ratio) runs.emplace_back();
    runs.back().latencies.push_back(seconds);
    runs.back().last_bytes = bytes;
  }
  std::vector<Plateau> levels;
  for (const Plateau& run : runs) {
    // A lone point is on the slope between two levels, unless the curve ends there.
    if (run.latencies.size() == 1 && &run != &runs.back()) continue;
    if (levels.empty() || run.latency() > levels.back().latency() * level_ratio)
      levels.emplace_back();
    Plateau& level = levels.back();
    level.latencies.insert(level.latencies.end(), run.latencies.begin(), run.latencies.end());
    level.last_bytes = run.last_bytes;
  }
  return levels;
}

/// A level's capacity: the working set at which the latency is half way to the next level's,
/// rounded to four significant bits.
std::uint64_t capacity(const Curve& latency, const Plateau& level, const Plateau& next) {
  const double half_way = (level.latency() + next.latency()) / 2;
  const auto above = std::find_if(latency.upper_bound(level.last_bytes), latency.end(),
                                  [&](const auto& point) { return point.second >= half_way; });
  const auto below = std::prev(above);
  const double share =
      below->second < half_way ? (half_way - below->second) / (above->second - below->second) : 0;
  const auto low = static_cast<double>(below->first);
  const double bytes = low * std::pow(static_cast<double>(above->first) / low, share);
  const std::uint64_t step = std::bit_floor(static_cast<std::uint64_t>(bytes)) / 8;
  return std::llround(bytes / static_cast<double>(step)) * step;
}

std::vector<measure::MemoryLevel> levels_of(const Curve& latency, const Curve& bandwidth) {
  const std::vector<Plateau> found = plateaus(latency);
  if (found.size() < 2) return {};

  std::vector<measure::MemoryLevel> levels;
  for (std::size_t i = 0; i < found.size(); ++i) {
    measure::MemoryLevel level{.name = fmt::format("L{}", i + 1), .latency = found[i].latency()};
    if (i + 1 < found.size()) {
      level.bytes = capacity(latency, found[i], found[i + 1]);
    } else {
      level.name = found[i].last_bytes >= measure::past_cache_bytes ? "memory" : "beyond";
    }
    // Bandwidth is read at the level's largest size, where the smaller cache before it helps least.
    const auto point = bandwidth.find(found[i].last_bytes);
    if (point != bandwidth.end()) level.bandwidth = point->second;
    levels.push_back(level);
  }
  return levels;
}

/// Whether two readings of one curve found the same levels, with about the same sizes.
bool agree(const std::vector<measure::MemoryLevel>& a, const std::vector<measure::MemoryLevel>& b) {
  return std::ranges::equal(a, b, [](const auto& one, const auto& other) {
    const std::uint64_t size = one.bytes.value_or(0);
    const std::uint64_t other_size = other.bytes.value_or(0);
    return 2 * std::max(size, other_size) <= 3 * std::min(size, other_size);
  });
}

}  // namespace

std::optional<std::vector<measure::MemoryLevel>> certain_memory_levels(
    std::span<const measure::Row> rows) {
  const Noise noise(rows);
  const auto curve_at = [&](std::string_view id, double Range::* part) {
    return curve(rows, id, [&](const measure::Row& row) { return noise.figure(row).*part; });
  };
  const Curve latency = curve_at("cache-latency", &Range::value);
  auto levels = levels_of(latency, curve_at("cache-bandwidth", &Range::value));
  // With this much noise, two neighbours on a flat stretch could look like a step.
  if (!latency.empty() && std::pow(1 + noise.typical(), 2) > flat_ratio) return std::nullopt;
  for (const auto end : {&Range::low, &Range::high}) {
    if (!agree(levels, levels_of(curve_at("cache-latency", end), {}))) return std::nullopt;
  }
  return levels;
}

std::vector<measure::MemoryLevel> memory_levels(std::span<const measure::Row> rows) {
  return certain_memory_levels(rows).value_or(std::vector<measure::MemoryLevel>());
}

}  // namespace gpuassay::analysis
