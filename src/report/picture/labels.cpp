#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "report/picture/font.hpp"
#include "report/picture/scene.hpp"

namespace gpuassay::report {
namespace {

/// The directions in which a label may lie from its node, in twelfths of a turn, best first.
constexpr std::array label_directions{0, 6, 9, 3, 11, 7, 1, 5, 10, 8, 2, 4};
/// How far a label may lie from its node, in lines of text.
constexpr std::array label_distances{0.0, 1.0, 2.0, 3.5, 5.0, 7.0};

bool overlap(const Box& a, const Box& b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/// Whether `line` passes through `box`.
bool crosses(const Line& line, const Box& box) {
  const auto [left, right] = std::minmax(line.from.x, line.to.x);
  const auto [top, bottom] = std::minmax(line.from.y, line.to.y);
  if (!overlap({left, top, right, bottom}, box)) return false;
  int corners_to_the_left = 0;
  for (const double x : {box.left, box.right}) {
    for (const double y : {box.top, box.bottom}) {
      if ((x - line.from.x) * (line.to.y - line.from.y) >
          (y - line.from.y) * (line.to.x - line.from.x))
        ++corners_to_the_left;
    }
  }
  return corners_to_the_left % 4 != 0;
}

struct LabelPlace {
  Box box;
  Line leader;
};

/// The place of a label that lies `gap` from the rim of `disc`.
LabelPlace label_place(const Disc& disc, int direction, double gap, const Point& size) {
  const Point way{std::cos(direction * std::numbers::pi / 6),
                  std::sin(direction * std::numbers::pi / 6)};
  const auto at = [&](double distance) {
    return Point{disc.centre.x + way.x * distance, disc.centre.y + way.y * distance};
  };
  // The label touches the end of the leader with the side or the corner that faces the node.
  const Point end = at(disc.radius + gap);
  const double left = end.x + (std::clamp(2 * way.x, -1.0, 1.0) - 1) * size.x / 2;
  const double top = end.y + (std::clamp(2 * way.y, -1.0, 1.0) - 1) * size.y / 2;
  return {{left, top, left + size.x, top + size.y}, {at(disc.radius), end, ink_colour}};
}

bool covers(const Box& box, const Disc& disc) {
  const double dx = disc.centre.x - std::clamp(disc.centre.x, box.left, box.right);
  const double dy = disc.centre.y - std::clamp(disc.centre.y, box.top, box.bottom);
  return dx * dx + dy * dy < disc.radius * disc.radius;
}

}  // namespace

void add_labels(Scene& scene, const Drawing& drawing, std::span<const std::uint32_t> nodes,
                const Box& frame) {
  std::vector<Box> taken;
  const auto is_free = [&](const LabelPlace& place) {
    const Box& box = place.box;
    return box.left >= frame.left && box.top >= frame.top && box.right <= frame.right &&
           box.bottom <= frame.bottom &&
           std::ranges::none_of(taken,
                                [&](const Box& other) {
                                  return overlap(box, other) || crosses(place.leader, other);
                                }) &&
           std::ranges::none_of(scene.leaders,
                                [&](const Line& line) { return crosses(line, box); }) &&
           std::ranges::none_of(nodes,
                                [&](std::uint32_t node) { return covers(box, scene.nodes[node]); });
  };
  const auto try_to_add = [&](const Disc& disc, const std::string& text) {
    const Point size{text_width(text) * scene.font_size + 2 * scene.halo(), 1.25 * scene.font_size};
    for (const double lines : label_distances) {
      for (const int direction : label_directions) {
        const LabelPlace place = label_place(disc, direction, 1 + lines * scene.font_size, size);
        if (!is_free(place)) continue;
        taken.push_back(place.box);
        if (lines > 0) scene.leaders.push_back(place.leader);
        scene.captions.push_back(
            {{place.box.left + scene.halo(), place.box.top + 0.97 * scene.font_size}, text});
        return;
      }
    }
  };
  const double max_width = std::min(20.0, 0.45 * scene.width / scene.font_size);
  for (const std::uint32_t node : nodes)
    try_to_add(scene.nodes[node], shortened(drawing.name(node), max_width));
}

}  // namespace gpuassay::report
