#include "report/picture/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "gpuassay/error.hpp"

namespace gpuassay::report {
namespace {

constexpr std::size_t max_drawn_edges = 200'000;
/// The most of the picture that the discs cover together.
constexpr double disc_cover = 0.025;

void require_within_limits(const PictureOptions& options) {
  if (std::min(options.width, options.height) >= min_picture_side &&
      std::max(options.width, options.height) <= max_picture_side &&
      options.labels <= max_picture_labels)
    return;
  throw Error(ErrorCode::invalid_argument,
              fmt::format("a picture has sides of {} to {} pixels, and at most {} labels",
                          min_picture_side, max_picture_side, max_picture_labels));
}

/// Turns a node's size into the radius of its disc.
class Radii {
 public:
  Radii(std::span<const float> sizes, std::size_t nodes, double side) {
    const double area = disc_cover * side * side / std::numbers::pi;
    const double even = std::sqrt(area / static_cast<double>(std::max<std::size_t>(1, nodes)));
    double total = 0;
    for (const float size : sizes) {
      if (std::isfinite(size)) zero_ = std::min<double>(zero_, size);
    }
    for (const float size : sizes) {
      range_ = std::max(range_, above_zero(size));
      total += above_zero(size);
    }
    least_ = std::min(even / 2, side / 500);
    greatest_ = std::min(side / 50, std::sqrt(area * range_ / std::max(total, 1e-300)));
    if (range_ == 0) least_ = std::min(even, side / 120);
  }

  double operator()(double size) const {
    return range_ == 0 ? least_
                       : std::max(least_, greatest_ * std::sqrt(above_zero(size) / range_));
  }

  double greatest() const { return std::max(least_, greatest_); }

  std::vector<SizeKey> keys() const {
    std::vector<SizeKey> all;
    for (const double share : {1 / 16.0, 1 / 4.0, 1.0}) {
      const double size = zero_ + share * range_;
      if (range_ > 0) all.push_back({size, (*this)(size)});
    }
    return all;
  }

 private:
  double above_zero(double size) const { return std::isfinite(size) ? size - zero_ : 0; }

  /// The size that has no area: 0, or the least size if some are negative.
  double zero_ = 0;
  double range_ = 0;
  double least_ = 0;
  double greatest_ = 0;
};

/// Scales both axes alike so that the places fill `frame`, with y running upward.
void fit_into(std::vector<Point>& places, const Box& frame) {
  if (places.empty()) return;
  const auto [left, right] = std::ranges::minmax(places, {}, &Point::x);
  const auto [low, high] = std::ranges::minmax(places, {}, &Point::y);
  const double scale = std::min((frame.right - frame.left) / std::max(right.x - left.x, 1e-100),
                                (frame.bottom - frame.top) / std::max(high.y - low.y, 1e-100));
  for (Point& place : places) {
    place = {(frame.left + frame.right) / 2 + (place.x - (left.x + right.x) / 2) * scale,
             (frame.top + frame.bottom) / 2 - (place.y - (low.y + high.y) / 2) * scale};
  }
}

void add_edges(Scene& scene, const Drawing& drawing) {
  const bool by_category = !drawing.colouring.nodes.empty() && drawing.colouring.ramp_marks.empty();
  const std::size_t count = drawing.sources.size();
  double length = 0;
  for (std::size_t i = 0; i < count; i += (count - 1) / max_drawn_edges + 1) {
    if (drawing.sources[i] == drawing.targets[i]) continue;
    const Disc& from = scene.nodes[drawing.sources[i]];
    const Disc& to = scene.nodes[drawing.targets[i]];
    // An edge within a category has its colour, so that the edges between categories stand out.
    const bool within = by_category && from.colour == to.colour && to.colour != other_colour;
    scene.edges.push_back({from.centre, to.centre, within ? to.colour : faint_ink_colour});
    length += std::hypot(from.centre.x - to.centre.x, from.centre.y - to.centre.y);
  }
  std::ranges::stable_sort(scene.edges, {}, [](const Line& edge) {
    return edge.colour == faint_ink_colour ? 0 : edge.colour;
  });
  // The more ink the edges take, the fainter each is.
  const double side = std::min(scene.width, scene.height);
  const double cover = length * scene.line_width / (side * side);
  scene.edge_opacity = std::clamp(0.11 / std::pow(cover + 1e-9, 0.7), 0.02, 0.6);
}

/// The nodes from the most important to the least: by size, or else by their number of edges.
std::vector<std::uint32_t> by_importance(const Drawing& drawing) {
  std::vector<float> weights(drawing.sizes.begin(), drawing.sizes.end());
  std::ranges::replace_if(weights, [](float size) { return !std::isfinite(size); }, -INFINITY);
  if (weights.empty()) {
    weights.resize(drawing.x.size());
    for (const std::uint32_t node : drawing.sources) ++weights[node];
    for (const std::uint32_t node : drawing.targets) ++weights[node];
  }
  std::vector<std::uint32_t> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::uint32_t node) { return weights[node]; });
  return order;
}

}  // namespace

Scene scene_of(const Drawing& drawing) {
  const PictureOptions& options = drawing.options;
  require_within_limits(options);
  const std::size_t nodes = drawing.x.size();
  const double side = std::min(options.width, options.height);
  Scene scene{options.width, options.height, std::max(1.0, side / 1600),
              std::max(10.0, std::round(side / 80))};

  std::vector<Point> places(nodes);
  for (std::size_t node = 0; node < nodes; ++node)
    places[node] = {drawing.x[node], drawing.y[node]};
  const bool strays_moved =
      options.gather_strays && gather_strays(places, drawing.sources, drawing.targets);
  const Radii radii(drawing.sizes, nodes, side);
  const double legend = options.legend ? add_legend(scene, drawing, radii.keys(), strays_moved) : 0;
  const Box frame{0, 0, static_cast<double>(scene.width), scene.height - legend};
  const double margin = radii.greatest() + scene.font_size / 2;
  fit_into(places, {margin, margin, frame.right - margin, frame.bottom - margin});

  const std::vector<Colour>& colours = drawing.colouring.nodes;
  for (std::size_t node = 0; node < nodes; ++node) {
    scene.nodes.push_back({places[node], radii(drawing.sizes.empty() ? 0 : drawing.sizes[node]),
                           colours.empty() ? category_colours.front() : colours[node]});
  }
  add_edges(scene, drawing);
  scene.node_order = by_importance(drawing);
  add_labels(scene, drawing, std::span(scene.node_order).first(std::min(options.labels, nodes)),
             frame);
  std::ranges::reverse(scene.node_order);
  return scene;
}

}  // namespace gpuassay::report
