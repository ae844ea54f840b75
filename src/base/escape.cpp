#include "base/escape.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>

#include "base/text.hpp"

namespace gpuassay::base {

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

std::string xml_text(std::string_view text) {
  using nlohmann::json;
  std::string valid = printable(text);
  if (std::ranges::any_of(valid, [](unsigned char byte) { return byte >= 0x80; }))
    valid = json::parse(json(valid).dump(-1, ' ', false, json::error_handler_t::replace));
  return replaced(replaced(replaced(replaced(valid, "&", "&amp;"), "<", "&lt;"), ">", "&gt;"), "\"",
                  "&quot;");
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

std::string markdown_text(std::string_view text) {
  std::string safe;
  for (const char c : printable(text)) {
    if (std::string_view("\\`*_[]<>|~&#!$@:").find(c) != std::string_view::npos) safe += '\\';
    safe += c;
  }
  return safe;
}

}  // namespace gpuassay::base
