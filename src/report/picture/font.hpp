// The pictures' font, DejaVu Sans, in Latin, Greek and Cyrillic. The build embeds its outlines with
// web/tools/font.js. Text is UTF-8, and lengths are in units of the font size.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/picture/scene.hpp"

namespace gpuassay::report {

/// A character that the font lacks counts as one unit, which suits Chinese, Japanese and Korean.
double text_width(std::string_view text);

/// The text on one line. If it is wider than `max_width`, its end is replaced by an ellipsis.
std::string shortened(std::string_view text, double max_width);

bool font_covers(std::string_view text);

/// The closed polygons that outline the text, with the baseline at y = 0 and y running downward.
/// A character that the font lacks is drawn as a box.
std::vector<std::vector<Point>> outlines_of(std::string_view text);

}  // namespace gpuassay::report
