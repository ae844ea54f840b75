#include "report/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "report/png.hpp"
#include "report/text.hpp"

namespace gpuassay::report {
namespace {

constexpr int side = 2000;
constexpr double margin = 30;
constexpr std::size_t max_edges = 200'000;

using Colour = std::array<float, 3>;
constexpr Colour edge_colour{0x70, 0x78, 0x84};
constexpr Colour node_colour{0x24, 0x52, 0xb8};

struct Disc {
  double x;
  double y;
  double radius;
};

/// The drawing in pixels.
struct Scene {
  std::vector<Disc> nodes;
  std::vector<std::pair<Disc, Disc>> edges;
  double edge_opacity = 1;

  explicit Scene(const Drawing& drawing) {
    if (drawing.x.empty()) return;
    const auto [left, right] = std::ranges::minmax(drawing.x);
    const auto [bottom, top] = std::ranges::minmax(drawing.y);
    const double scale = (side - 2 * margin) / std::max({right - left, top - bottom, 1e-20F});
    // The ranks sum to 1, so the discs together cover π/200 of the picture.
    const double area = side * side / 200.0;
    for (std::size_t i = 0; i < drawing.x.size(); ++i) {
      nodes.push_back({side / 2.0 + (drawing.x[i] - (left + right) / 2) * scale,
                       side / 2.0 - (drawing.y[i] - (bottom + top) / 2) * scale,
                       std::min(std::sqrt(area * drawing.ranks[i]), margin - 2)});
    }
    const std::size_t count = drawing.sources.size();
    for (std::size_t i = 0; i < count; i += count / max_edges + 1)
      edges.emplace_back(nodes[drawing.sources[i]], nodes[drawing.targets[i]]);
    edge_opacity = std::clamp(3000 / static_cast<double>(edges.size() + 1), 0.02, 0.6);
  }
};

std::string hex(const Colour& colour) {
  return fmt::format("#{:02x}{:02x}{:02x}", static_cast<int>(colour[0]),
                     static_cast<int>(colour[1]), static_cast<int>(colour[2]));
}

class Canvas {
 public:
  void line(const Disc& from, const Disc& to, double opacity) {
    const bool steep = std::abs(to.y - from.y) > std::abs(to.x - from.x);
    const auto [u0, v0, u1, v1] =
        steep ? std::array{from.y, from.x, to.y, to.x} : std::array{from.x, from.y, to.x, to.y};
    for (auto u = static_cast<int>(std::ceil(std::min(u0, u1))); u < std::max(u0, u1); ++u) {
      const double v = v0 + (v1 - v0) * (u - u0) / (u1 - u0);
      for (const int near : {static_cast<int>(v), static_cast<int>(v) + 1})
        blend(steep ? near : u, steep ? u : near, edge_colour, opacity * (1 - std::abs(near - v)));
    }
  }

  void disc(const Disc& disc) {
    const auto reach = static_cast<int>(disc.radius + 2);
    for (int y = static_cast<int>(disc.y) - reach; y <= disc.y + reach; ++y) {
      for (int x = static_cast<int>(disc.x) - reach; x <= disc.x + reach; ++x) {
        const double cover = std::clamp(
            std::max(disc.radius, 0.5) + 0.5 - std::hypot(x - disc.x, y - disc.y), 0.0, 1.0);
        blend(x, y, node_colour, 0.8 * cover * std::min(1.0, 4 * disc.radius * disc.radius));
      }
    }
  }

  std::vector<unsigned char> bytes() const { return {pixels_.begin(), pixels_.end()}; }

 private:
  void blend(int x, int y, const Colour& colour, double opacity) {
    if (std::min(x, y) < 0 || std::max(x, y) >= side) return;
    for (std::size_t c = 0; c < 3; ++c) {
      float& value = pixels_[(static_cast<std::size_t>(y) * side + x) * 3 + c];
      value += static_cast<float>(opacity) * (colour.at(c) - value);
    }
  }

  std::vector<float> pixels_ = std::vector<float>(std::size_t{3} * side * side, 255);
};

}  // namespace

std::string svg(const Drawing& drawing) {
  const Scene scene(drawing);
  std::string text = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {0}"><rect width="{0}" height="{0}" fill="#fff"/>)"
      "\n"
      R"(<g stroke="{1}" stroke-opacity="{2:.2f}">)"
      "\n",
      side, hex(edge_colour), scene.edge_opacity);
  for (const auto& [from, to] : scene.edges)
    text += fmt::format("<path d=\"M{:.2f} {:.2f}L{:.2f} {:.2f}\"/>\n", from.x, from.y, to.x, to.y);
  text += fmt::format("</g>\n<g fill=\"{}\" fill-opacity=\"0.8\">\n", hex(node_colour));
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    const Disc& node = scene.nodes[i];
    text +=
        fmt::format("<circle cx=\"{:.2f}\" cy=\"{:.2f}\" r=\"{:.2f}\"><title>{}</title></circle>\n",
                    node.x, node.y, node.radius, base::xml_text(drawing.name(i)));
  }
  return text + "</g>\n</svg>\n";
}

std::string png(const Drawing& drawing) {
  const Scene scene(drawing);
  Canvas canvas;
  for (const auto& [from, to] : scene.edges) canvas.line(from, to, scene.edge_opacity);
  for (const Disc& node : scene.nodes) canvas.disc(node);
  return png_of(canvas.bytes(), side);
}

}  // namespace gpuassay::report
