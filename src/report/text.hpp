// Numbers and lines as a terminal shows them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gpuassay::report {

/// Four significant digits with an SI prefix: "65.42 TFLOP/s", "312.0 ns".
std::string si(double value, std::string_view unit);

/// A size with a binary prefix: "48 KiB", "2.5 GiB".
std::string binary_size(std::uint64_t bytes);

/// `text` on one line with control characters made harmless, for what comes from a driver or a
/// file.
std::string printable(std::string_view text);
/// The same for a message of several lines, of which all but the first are indented.
std::string printable_lines(std::string_view text);

std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// Safe between tags and in attributes, with bytes that are not UTF-8 replaced.
std::string xml_text(std::string_view text);

/// "a, b, c and 4 more"
std::string some_of(const std::vector<std::string>& names);

/// A cell that a spreadsheet takes for text, or for a number if it is one, and never for a formula.
std::string csv_text(std::string_view text);

/// Breaks `text` at spaces into lines of at most `width`, each indented and ended.
std::string wrap(std::string_view text, std::size_t indent, std::size_t width);

using Grid = std::vector<std::vector<std::string>>;

/// The rows as indented lines, with their columns lined up. Cells may be styled.
std::string aligned(const Grid& grid);

enum class Tone { plain, strong, faint, good, caution, bad };

struct Style {
  bool colour = false;

  std::string operator()(Tone tone, std::string_view text) const;
};

}  // namespace gpuassay::report
