// Paints a scene into pixels, for the PNG.
#include <algorithm>
#include <cmath>
#include <utility>

#include "report/picture/font.hpp"
#include "report/picture/scene.hpp"
#include "report/png.hpp"

namespace gpuassay::report {
namespace {

int pixel_at(double coordinate) { return static_cast<int>(std::floor(coordinate)); }

/// How much of the pixel that starts at `pixel` lies between `from` and `to`.
double part_of_pixel(int pixel, double from, double to) {
  return std::max(0.0, std::min<double>(pixel + 1, to) - std::max<double>(pixel, from));
}

class Canvas {
 public:
  Canvas(unsigned width, unsigned height)
      : width_(static_cast<int>(width)),
        height_(static_cast<int>(height)),
        pixels_(std::size_t{3} * width * height, 0xffff) {}

  void line(const Line& line, double width, double opacity) {
    const auto& [from, to, colour] = line;
    const bool steep = std::abs(to.y - from.y) > std::abs(to.x - from.x);
    const auto [u0, v0, u1, v1] =
        steep ? std::array{from.y, from.x, to.y, to.x} : std::array{from.x, from.y, to.x, to.y};
    if (u0 == u1) return;
    const double slope = (v1 - v0) / (u1 - u0);
    const double half = width / 2 * std::hypot(1, slope);
    for (int u = pixel_at(std::min(u0, u1) + 0.5); u + 0.5 < std::max(u0, u1); ++u) {
      const double middle = v0 + slope * (u + 0.5 - u0);
      for (int v = pixel_at(middle - half); v < middle + half; ++v)
        blend(steep ? v : u, steep ? u : v, colour,
              opacity * part_of_pixel(v, middle - half, middle + half));
    }
  }

  void disc(const Point& centre, double radius, Colour colour) {
    // A disc that is smaller than a pixel is spread over one, and made fainter.
    const double reach = std::max(radius, 0.5) + 0.5;
    const double opacity = std::min(1.0, 4 * radius * radius);
    for (int y = pixel_at(centre.y - reach); y < centre.y + reach; ++y) {
      for (int x = pixel_at(centre.x - reach); x < centre.x + reach; ++x) {
        const double inside = reach - std::hypot(x + 0.5 - centre.x, y + 0.5 - centre.y);
        blend(x, y, colour, opacity * std::clamp(inside, 0.0, 1.0));
      }
    }
  }

  void box(const Box& box, Colour colour) {
    for (int y = pixel_at(box.top); y < box.bottom; ++y) {
      for (int x = pixel_at(box.left); x < box.right; ++x) blend(x, y, colour, 1);
    }
  }

  /// Paints a round-cornered stroke of this half-width along each polygon.
  void stroke(const std::vector<std::vector<Point>>& polygons, double half_width, Colour colour) {
    for (const std::vector<Point>& polygon : polygons) {
      Point from = polygon.back();
      for (const Point& to : polygon) {
        line({from, to, colour}, 2 * half_width, 1);
        disc(to, half_width, colour);
        from = to;
      }
    }
  }

  /// Fills what the polygons wind around. Each row of pixels is sampled along several lines.
  void fill(const std::vector<std::vector<Point>>& polygons, double top, double bottom,
            Colour colour) {
    constexpr int samples = 8;
    std::vector<double> cover(width_);
    for (int y = pixel_at(top); y < bottom; ++y) {
      for (int sample = 0; sample < samples; ++sample) {
        for (const auto& [from, to] : runs_inside(polygons, y + (sample + 0.5) / samples)) {
          for (int x = std::max(0, pixel_at(from)); x < std::min<double>(to, width_); ++x)
            cover[x] += part_of_pixel(x, from, to) / samples;
        }
      }
      for (int x = 0; x < width_; ++x) blend(x, y, colour, std::exchange(cover[x], 0));
    }
  }

  std::vector<unsigned char> bytes() const {
    std::vector<unsigned char> all(pixels_.size());
    std::ranges::transform(pixels_, all.begin(), [](std::uint16_t value) {
      return static_cast<unsigned char>((value + 128) / 257);
    });
    return all;
  }

 private:
  static std::vector<std::pair<double, double>> runs_inside(
      const std::vector<std::vector<Point>>& polygons, double y) {
    std::vector<std::pair<double, int>> crossings;
    for (const std::vector<Point>& polygon : polygons) {
      Point from = polygon.back();
      for (const Point& to : polygon) {
        if ((from.y < y) != (to.y < y))
          crossings.emplace_back(std::lerp(from.x, to.x, (y - from.y) / (to.y - from.y)),
                                 from.y < y ? 1 : -1);
        from = to;
      }
    }
    std::ranges::sort(crossings);
    std::vector<std::pair<double, double>> runs;
    int winding = 0;
    for (const auto& [x, turn] : crossings) {
      if (winding == 0) runs.emplace_back(x, x);
      runs.back().second = x;
      winding += turn;
    }
    return runs;
  }

  void blend(int x, int y, Colour colour, double opacity) {
    if (opacity == 0 || x < 0 || y < 0 || x >= width_ || y >= height_) return;
    const std::size_t first = (static_cast<std::size_t>(y) * width_ + x) * 3;
    for (std::size_t channel = 0; channel < 3; ++channel) {
      std::uint16_t& value = pixels_[first + channel];
      const double wanted = ((colour >> (16 - 8 * channel)) & 255) * 257;
      value = static_cast<std::uint16_t>(std::lrint(value + opacity * (wanted - value)));
    }
  }

  int width_;
  int height_;
  /// Red, green and blue. With only 8 bits each, faint edges would be rounded away.
  std::vector<std::uint16_t> pixels_;
};

void paint_caption(Canvas& canvas, const Scene& scene, const Caption& caption) {
  // A baseline between two rows of pixels would blur small text.
  const double baseline = std::round(caption.start.y);
  std::vector<std::vector<Point>> polygons = outlines_of(caption.text);
  for (std::vector<Point>& polygon : polygons) {
    for (Point& point : polygon)
      point = {caption.start.x + point.x * scene.font_size, baseline + point.y * scene.font_size};
  }
  canvas.stroke(polygons, scene.halo(), paper_colour);
  canvas.fill(polygons, baseline - 1.2 * scene.font_size, baseline + 0.4 * scene.font_size,
              caption.colour);
}

std::vector<unsigned char> painted(const Scene& scene) {
  Canvas canvas(scene.width, scene.height);
  for (const Line& edge : scene.edges) canvas.line(edge, scene.line_width, scene.edge_opacity);
  for (const std::uint32_t node : scene.node_order) {
    const Disc& disc = scene.nodes[node];
    const double rim = scene.rim_of(disc);
    if (rim > 0) canvas.disc(disc.centre, disc.radius + rim / 2, paper_colour);
    canvas.disc(disc.centre, disc.radius - rim / 2, disc.colour);
  }
  for (const Line& leader : scene.leaders) canvas.line(leader, scene.line_width, 1);
  for (const Disc& disc : scene.legend_discs) canvas.disc(disc.centre, disc.radius, disc.colour);
  for (const auto& [box, colour] : scene.legend_boxes) canvas.box(box, colour);
  for (const Caption& caption : scene.captions) paint_caption(canvas, scene, caption);
  return canvas.bytes();
}

}  // namespace

std::string png(const Drawing& drawing,
                const std::function<void(const std::string&)>& on_missing_glyph) {
  const Scene scene = scene_of(drawing);
  const auto lacking = std::ranges::find_if_not(scene.captions, font_covers, &Caption::text);
  if (lacking != scene.captions.end() && on_missing_glyph) on_missing_glyph(lacking->text);
  return png_of(painted(scene), scene.width, scene.height);
}

}  // namespace gpuassay::report
