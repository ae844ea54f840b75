#include "report/picture/font.hpp"

#include <algorithm>
#include <bit>

#include "base/escape.hpp"

namespace gpuassay::report {
namespace {

struct Glyph {
  std::uint16_t character;
  std::uint8_t advance;
  /// Where the glyph's polygons start in `glyph_polygons`. Each is a count and then the x and y of
  /// that many points. A count of 0 ends them.
  std::uint32_t start;
};

// Defines `font_units`, which is the font size, `font_origin`, which is added to each coordinate,
// `glyph_polygons`, and `glyphs`, which are sorted and start with the box for a missing character.
#include "font.inc"

/// Removes the first character from `text`, and returns its glyph.
const Glyph& take_glyph(std::string_view& text) {
  const auto first = static_cast<unsigned char>(text.front());
  std::uint32_t character = first & (0x7fU >> std::countl_one(first));
  text.remove_prefix(1);
  for (; first >= 0x80 && !text.empty() && (text.front() & 0xc0) == 0x80; text.remove_prefix(1))
    character = character << 6 | (text.front() & 0x3f);
  const auto found = std::ranges::lower_bound(glyphs, character, {}, &Glyph::character);
  return found != glyphs.end() && found->character == character ? *found : glyphs.front();
}

double advance_of(const Glyph& glyph) {
  return glyph.character == 0 ? 1 : glyph.advance / font_units;
}

}  // namespace

double text_width(std::string_view text) {
  double width = 0;
  while (!text.empty()) width += advance_of(take_glyph(text));
  return width;
}

std::string shortened(std::string_view text, double max_width) {
  // No label has room for more, and marks that take no width must not make it endless.
  std::string line = base::printable(text.substr(0, 400));
  if (text_width(line) <= max_width) return line;
  std::string_view rest = line;
  std::size_t kept = 0;
  double width = text_width("…");
  while (width <= max_width) {
    kept = line.size() - rest.size();
    width += advance_of(take_glyph(rest));
  }
  return line.substr(0, kept) + "…";
}

bool font_covers(std::string_view text) {
  while (!text.empty()) {
    if (take_glyph(text).character == 0) return false;
  }
  return true;
}

std::vector<std::vector<Point>> outlines_of(std::string_view text) {
  std::vector<std::vector<Point>> polygons;
  for (double x = 0; !text.empty();) {
    const Glyph& glyph = take_glyph(text);
    std::size_t at = glyph.start;
    while (const std::size_t points = glyph_polygons.at(at++)) {
      for (Point& point : polygons.emplace_back(points)) {
        point.x = x + (glyph_polygons.at(at++) - font_origin) / font_units;
        point.y = (font_origin - glyph_polygons.at(at++)) / font_units;
      }
    }
    x += advance_of(glyph);
  }
  return polygons;
}

}  // namespace gpuassay::report
