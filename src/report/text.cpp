#include "report/text.hpp"

#include <fmt/color.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <regex>
#include <sstream>
#include <utility>

namespace gpuassay::report {

std::string wrap(std::string_view text, std::size_t indent, std::size_t width) {
  std::istringstream words{std::string(text)};
  std::string lines;
  std::string line;
  const auto end_line = [&] { lines += std::string(indent, ' ') + std::exchange(line, {}) + "\n"; };
  for (std::string word; words >> word;) {
    if (!line.empty() && indent + line.size() + 1 + word.size() > width) end_line();
    line += line.empty() ? word : " " + word;
  }
  end_line();
  return lines;
}

std::string aligned(const Grid& grid) {
  const std::regex colours("\x1b\\[[0-9;]*m");
  const auto width_of = [&](const std::string& cell) {
    const auto starts_a_character = [](unsigned char byte) { return (byte & 0xc0) != 0x80; };
    return std::ranges::count_if(
        cell.find('\x1b') == std::string::npos ? cell : std::regex_replace(cell, colours, ""),
        starts_a_character);
  };
  std::map<std::size_t, std::ptrdiff_t> widths;
  for (const auto& row : grid) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i)
      widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const auto& row : grid) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i)
      line +=
          "  " + row[i] + std::string(i + 1 < row.size() ? widths[i] - width_of(row[i]) : 0, ' ');
    text += line.erase(line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string Style::operator()(Tone tone, std::string_view text) const {
  if (!colour || text.empty()) return std::string(text);
  const std::array<fmt::text_style, 6> styles{
      {{},
       fmt::emphasis::bold,
       fmt::emphasis::faint,
       fmt::fg(fmt::terminal_color::green),
       fmt::fg(fmt::terminal_color::yellow),
       fmt::emphasis::bold | fmt::fg(fmt::terminal_color::red)}};
  return fmt::format(styles.at(static_cast<std::size_t>(tone)), "{}", text);
}

}  // namespace gpuassay::report
