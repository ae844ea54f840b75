#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <regex>

#include "gpu/user_code.hpp"

namespace gpuassay::gpu {
namespace {

/// Both count from 0, and the column counts bytes.
struct Position {
  std::size_t line = 0;
  std::size_t column = 0;
};

struct Diagnosis {
  std::optional<Position> position;
  std::string cause;
};

/// The message holds a position, excerpts with marks under them, and notes. A parser's position is
/// the fault's. A validator's is that of the whole function, and its last mark is the fault.
Diagnosis diagnose(const std::string& message, const std::vector<std::string_view>& code) {
  static const std::regex headline(R"(.*?(parsing|validation) error:? *(.*))");
  static const std::regex position(R"( *┌─ \w*:(\d{1,9}):(\d{1,9}))");
  static const std::regex excerpt(R"( *(\d{1,9}) │.*)");
  static const std::regex note(R"( *= (.*))");
  Diagnosis found;
  bool validates = false;
  std::size_t line = 0;
  std::ptrdiff_t margin = 0;
  const auto characters = [](std::string_view text) {
    return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
  };
  for (const std::string_view whole : lines_of(message)) {
    const std::string text(whole.substr(0, 1000));
    std::smatch match;
    if (found.cause.empty() && std::regex_match(text, match, headline)) {
      validates = match[1] == "validation";
      found.cause = match[2];
    } else if (!found.position && std::regex_match(text, match, position)) {
      found.position = {std::stoul(match[1]) - 1, std::stoul(match[2]) - 1};
    } else if (std::regex_match(text, match, excerpt)) {
      line = std::min<std::size_t>(std::stoul(match[1]), code.size()) - 1;
      margin = characters(whole) - characters(code.at(line));
    } else if (std::regex_match(text, match, note)) {
      found.cause += (found.cause.empty() ? "" : "; ") + match[1].str();
    } else if (const std::size_t mark = text.find('^');
               validates && mark != std::string::npos && text.find("╰") == std::string::npos) {
      const std::ptrdiff_t column = characters(whole.substr(0, mark)) - margin;
      found.position = {line, static_cast<std::size_t>(std::max<std::ptrdiff_t>(0, column))};
    }
  }
  return found;
}

}  // namespace

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find('\n');
    std::string_view line = text.substr(0, end);
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.push_back(line);
  }
  return lines;
}

std::string locate_error(const UserCode& code, const Rendered& rendered,
                         const std::string& message) {
  const std::vector<std::string_view> compiled = lines_of(rendered.wgsl);
  const auto [position, cause] = diagnose(message, compiled);
  if (!position || position->line >= rendered.origins.size()) return code.file + ": " + message;

  const std::size_t line = rendered.origins[position->line];
  const std::string_view written = lines_of(code.text).at(line);
  const std::string_view became = compiled.at(position->line);
  std::size_t column = std::min(position->column, became.size());
  // A template value earlier in the line has moved what follows it.
  if (written.ends_with(became.substr(column))) column = written.size() - (became.size() - column);
  column = std::min(column, written.size());
  std::string indent(written.substr(0, column));
  std::ranges::replace_if(indent, [](char c) { return c != '\t'; }, ' ');
  return fmt::format("{}:{}:{}: {}\n  {}\n  {}^", code.file,
                     static_cast<std::int64_t>(line) + code.first_line, column + 1, cause, written,
                     indent);
}

}  // namespace gpuassay::gpu
