// A drawing as plain shapes, in pixels from the top left corner.
#pragma once

#include "report/picture.hpp"

namespace gpuassay::report {

inline constexpr Colour paper_colour = 0xffffff;
inline constexpr Colour ink_colour = 0x1b1f27;
inline constexpr Colour faint_ink_colour = 0x707884;

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
};

struct Disc {
  Point centre;
  double radius = 0;
  Colour colour = 0;
};

struct Line {
  Point from;
  Point to;
  Colour colour = 0;
};

struct Caption {
  /// The left end of the baseline.
  Point start;
  std::string text;
  Colour colour = ink_colour;
};

/// The members are listed in the order in which they are painted.
struct Scene {
  unsigned width = 0;
  unsigned height = 0;
  double line_width = 1;
  double font_size = 0;

  /// Sorted by colour.
  std::vector<Line> edges{};
  double edge_opacity = 1;
  /// The disc of each node, and the nodes from the smallest to the largest.
  std::vector<Disc> nodes{};
  std::vector<std::uint32_t> node_order{};
  /// Lines from nodes to labels that found no room beside them.
  std::vector<Line> leaders{};
  std::vector<Disc> legend_discs{};
  std::vector<std::pair<Box, Colour>> legend_boxes{};
  std::vector<Caption> captions{};

  /// The width of the paper-coloured rim that sets a disc off from its neighbours.
  double rim_of(const Disc& disc) const { return disc.radius >= 3 * line_width ? line_width : 0; }
  /// How far the paper-coloured halo of a caption reaches beyond its letters.
  double halo() const { return font_size / 8; }
};

Scene scene_of(const Drawing& drawing);

// The steps of scene_of.

/// Moves the components that lie far from the largest one next to it, if that lets the picture be
/// noticeably larger. Each keeps its shape and roughly its direction. Returns whether any moved.
bool gather_strays(std::vector<Point>& places, std::span<const std::uint32_t> sources,
                   std::span<const std::uint32_t> targets);

/// A size that the legend shows, and the radius that it gets.
struct SizeKey {
  double size = 0;
  double radius = 0;
};

/// Adds the legend along the bottom of the scene, and returns its height.
double add_legend(Scene& scene, const Drawing& drawing, const std::vector<SizeKey>& sizes,
                  bool strays_moved);

/// Labels the nodes in turn, within `frame`. No label covers another, or a node that has a label.
void add_labels(Scene& scene, const Drawing& drawing, std::span<const std::uint32_t> nodes,
                const Box& frame);

}  // namespace gpuassay::report
