#include "report/text.hpp"

#include <fmt/color.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <regex>
#include <span>
#include <sstream>
#include <utility>

namespace gpuassay::report {

std::string si(double value, std::string_view unit) {
  constexpr std::array prefixes{"p", "n", "µ", "m", "", "k", "M", "G", "T", "P"};
  std::size_t prefix = value == 0 ? 4 : 0;
  double scaled = value * 1e12;
  for (; std::abs(scaled) >= 999.95 && prefix + 1 < prefixes.size(); ++prefix) scaled /= 1000;
  return fmt::format("{:#.4g} {}{}", scaled, prefixes.at(prefix), unit);
}

std::string binary_size(std::uint64_t bytes) {
  constexpr std::array prefixes{"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
  std::size_t prefix = 0;
  auto scaled = static_cast<double>(bytes);
  for (; scaled >= 1023.5; ++prefix) scaled /= 1024;
  return fmt::format("{:.4g} {}B", scaled, prefixes.at(prefix));
}

std::string printable(std::string_view text) {
  std::string clean(text);
  for (std::size_t i = 0; i < clean.size(); ++i) {
    const auto byte = static_cast<unsigned char>(clean[i]);
    // Terminals also obey U+0080 to U+009F.
    if (byte == 0xc2 && (static_cast<unsigned char>(clean[i + 1]) & 0xe0) == 0x80)
      clean[i] = clean[i + 1] = ' ';
    if (byte < 0x20 || byte == 0x7f) clean[i] = ' ';
  }
  return clean;
}

std::string printable_lines(std::string_view text) {
  std::istringstream lines{std::string(text)};
  std::string clean;
  for (std::string line; std::getline(lines, line);)
    clean += (clean.empty() ? "" : "\n    ") + printable(line);
  return clean;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string made;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    made.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return made.append(text);
}

std::string xml_text(std::string_view text) {
  using nlohmann::json;
  std::string valid = printable(text);
  if (std::ranges::any_of(valid, [](unsigned char byte) { return byte >= 0x80; }))
    valid = json::parse(json(valid).dump(-1, ' ', false, json::error_handler_t::replace));
  return replaced(replaced(replaced(replaced(valid, "&", "&amp;"), "<", "&lt;"), ">", "&gt;"), "\"",
                  "&quot;");
}

std::string some_of(const std::vector<std::string>& names) {
  const std::size_t shown = std::min<std::size_t>(names.size(), 4);
  return fmt::format("{}{}", fmt::join(std::span(names).first(shown), ", "),
                     shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "");
}

std::string csv_text(std::string_view text) {
  const auto among = [&](std::size_t at, std::string_view marks) {
    return at < text.size() && marks.find(text[at]) != std::string_view::npos;
  };
  const bool number = text.size() > 1 && text.front() == '-' &&
                      text.find_first_not_of("0123456789.", 1) == std::string_view::npos;
  const std::string guard = !number && among(text.find_first_not_of(' '), "=+-@\t\r\n") ? "'" : "";
  if (text.find_first_of(",;\"\t\r\n") == std::string_view::npos) return guard + std::string(text);
  return '"' + guard + replaced(text, "\"", "\"\"") + '"';
}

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
