// Nothing but gravity holds separate components together, so a layout can leave a few nodes far
// out, and the rest would shrink to make room for them. The distance between components means
// nothing, so such strays are drawn in rings around the others.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "report/picture/scene.hpp"

namespace gpuassay::report {
namespace {

double apart(const Point& a, const Point& b) { return std::hypot(a.x - b.x, a.y - b.y); }

/// The smallest box around some points.
struct Bounds {
  Point low{HUGE_VAL, HUGE_VAL};
  Point high{-HUGE_VAL, -HUGE_VAL};

  void add(const Point& point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  Point centre() const { return {(low.x + high.x) / 2, (low.y + high.y) / 2}; }
};

double longer_side(const std::vector<Point>& places) {
  Bounds bounds;
  for (const Point& place : places) bounds.add(place);
  return std::max(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y);
}

/// A component, as the circle around its nodes.
struct Island {
  std::size_t nodes = 0;
  Bounds bounds{};
  double radius = 0;

  /// For a stray: its new centre and scale, the radius that it needs, and its place along a ring.
  bool is_stray = false;
  Point moved_to{};
  double scale = 1;
  double room = 0;
  double along = 0;
};

/// Returns the islands, and fills `island_of` with the index of each node's island.
std::vector<Island> islands_of(const std::vector<Point>& places,
                               std::span<const std::uint32_t> sources,
                               std::span<const std::uint32_t> targets,
                               std::vector<std::uint32_t>& island_of) {
  // A node's parent is a lower node of the same component, or the node itself.
  std::vector<std::uint32_t> parents(places.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](std::uint32_t node) {
    while (parents[node] != node) node = parents[node] = parents[parents[node]];
    return node;
  };
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const std::uint32_t a = root(sources[i]);
    const std::uint32_t b = root(targets[i]);
    parents[std::max(a, b)] = std::min(a, b);
  }
  std::vector<Island> islands;
  for (std::size_t node = 0; node < places.size(); ++node) {
    const bool is_root = parents[node] == node;
    island_of[node] =
        is_root ? static_cast<std::uint32_t>(islands.size()) : island_of[parents[node]];
    if (is_root) islands.emplace_back();
    ++islands[island_of[node]].nodes;
    islands[island_of[node]].bounds.add(places[node]);
  }
  for (std::size_t node = 0; node < places.size(); ++node) {
    Island& island = islands[island_of[node]];
    island.radius = std::max(island.radius, apart(places[node], island.bounds.centre()));
  }
  return islands;
}

/// A convex outline of what has been placed: its outermost point in each of some directions.
class Shore {
 public:
  Shore() {
    for (std::size_t i = 0; i < sides; ++i) {
      const double angle = 2 * std::numbers::pi * static_cast<double>(i) / sides;
      corners_[i].outward = {std::cos(angle), std::sin(angle)};
    }
  }

  void add(const Point& centre, double radius) {
    for (Corner& corner : corners_) {
      const double reach = centre.x * corner.outward.x + centre.y * corner.outward.y + radius;
      if (reach <= corner.reach) continue;
      corner.reach = reach;
      corner.at = {centre.x + radius * corner.outward.x, centre.y + radius * corner.outward.y};
    }
  }

  /// Places as many of the first `strays` as fit in one ring, and returns how many that is.
  std::size_t add_ring(std::span<Island*> strays, const Point& middle) {
    std::vector<double> starts{0};
    for (std::size_t i = 0; i < sides; ++i)
      starts.push_back(starts.back() + apart(corners_[i].at, corners_[(i + 1) % sides].at));
    std::size_t count = 1;
    for (double used = 2 * strays[0]->room; count < strays.size(); ++count) {
      used += 2 * strays[count]->room;
      if (used > starts.back()) break;
    }
    const std::span<Island*> ring = strays.first(count);
    for (Island* stray : ring) {
      const Point from = stray->bounds.centre();
      const double turns =
          std::atan2(from.y - middle.y, from.x - middle.x) / (2 * std::numbers::pi);
      stray->along = starts[static_cast<std::size_t>((turns + 1) * sides) % sides];
    }
    spread(ring, starts.back());
    for (Island* stray : ring) {
      const auto next = std::upper_bound(starts.begin() + 1, starts.end() - 1, stray->along);
      const auto side = static_cast<std::size_t>(next - starts.begin() - 1);
      const double share = (stray->along - starts[side]) / std::max(*next - starts[side], 1e-300);
      const Corner& a = corners_[side];
      const Corner& b = corners_[(side + 1) % sides];
      stray->moved_to = {std::lerp(a.at.x, b.at.x, share) + stray->room * a.outward.x,
                         std::lerp(a.at.y, b.at.y, share) + stray->room * a.outward.y};
    }
    for (const Island* stray : ring) add(stray->moved_to, stray->room);
    return count;
  }

 private:
  /// Slides the strays along a ring of this length until none overlaps the next.
  static void spread(std::span<Island*> ring, double length) {
    std::ranges::stable_sort(ring, {}, &Island::along);
    double taken = 0;
    for (Island* stray : ring) {
      stray->along = std::max(stray->along, taken + stray->room);
      taken = stray->along + stray->room;
    }
    for (std::size_t i = ring.size(); i-- > 0;) {
      ring[i]->along = std::max(0.0, std::min(ring[i]->along, length - ring[i]->room));
      length = ring[i]->along - ring[i]->room;
    }
  }

  struct Corner {
    Point outward;
    Point at;
    double reach = -std::numeric_limits<double>::infinity();
  };

  static constexpr std::size_t sides = 64;
  std::vector<Corner> corners_ = std::vector<Corner>(sides);
};

}  // namespace

bool gather_strays(std::vector<Point>& places, std::span<const std::uint32_t> sources,
                   std::span<const std::uint32_t> targets) {
  std::vector<std::uint32_t> island_of(places.size());
  std::vector<Island> islands = islands_of(places, sources, targets, island_of);
  if (islands.size() < 2) return false;
  const Island mainland = std::ranges::max(islands, {}, &Island::nodes);
  if (mainland.radius == 0) return false;
  const Point middle = mainland.bounds.centre();
  const auto share = [&](std::size_t nodes) {
    return static_cast<double>(nodes) / static_cast<double>(mainland.nodes);
  };

  // All the nodes would fit within this radius if they lay as densely as the mainland's.
  const double fair_radius = 1.02 * mainland.radius * std::sqrt(share(places.size()));
  std::vector<Island*> strays;
  for (Island& island : islands) {
    island.is_stray = apart(island.bounds.centre(), middle) + island.radius > fair_radius;
    if (!island.is_stray) continue;
    const double part = share(island.nodes);
    const double largest = mainland.radius * std::max(std::pow(part, 0.75), std::sqrt(part) / 2);
    if (island.radius > largest) island.scale = largest / island.radius;
    island.room = island.radius * island.scale + 0.4 * mainland.radius * std::sqrt(share(1));
    strays.push_back(&island);
  }
  if (strays.empty()) return false;

  Shore shore;
  for (std::size_t node = 0; node < places.size(); ++node) {
    if (!islands[island_of[node]].is_stray) shore.add(places[node], 0.03 * mainland.radius);
  }
  std::ranges::stable_sort(strays, std::greater(), &Island::room);
  for (std::span<Island*> left = strays; !left.empty();)
    left = left.subspan(shore.add_ring(left, middle));

  std::vector<Point> gathered = places;
  for (std::size_t node = 0; node < places.size(); ++node) {
    const Island& island = islands[island_of[node]];
    if (!island.is_stray) continue;
    const Point from = island.bounds.centre();
    gathered[node] = {island.moved_to.x + (places[node].x - from.x) * island.scale,
                      island.moved_to.y + (places[node].y - from.y) * island.scale};
  }
  if (longer_side(gathered) > 0.95 * longer_side(places)) return false;
  places = std::move(gathered);
  return true;
}

}  // namespace gpuassay::report
