#include "reflect/source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace gpuassay::reflect {

Source Source::of(File plain) {
  const auto file = std::make_shared<const File>(std::move(plain));
  return {file, file->text};
}

std::string Source::locate(Position position, std::string_view cause) const {
  const auto line_of = [](std::string_view text, std::size_t index) {
    const std::vector<std::string_view> lines = base::lines_of(text);
    return index < lines.size() ? lines[index] : std::string_view();
  };
  const Origin origin = origins.empty() ? Origin{file, position.line}
                                        : origins[std::min(position.line, origins.size() - 1)];
  const std::string_view written = line_of(origin.file->text, origin.line);
  const std::string_view compiled = line_of(wgsl, position.line);
  std::size_t column = std::min(position.column, compiled.size());
  // A macro or a template's value earlier in the line has shifted the column, so it is counted from
  // the line's end.
  if (written.ends_with(compiled.substr(column)))
    column = written.size() - (compiled.size() - column);
  column = std::min(column, written.size());
  std::string indent(written.substr(0, column));
  std::ranges::replace_if(indent, [](char c) { return c != '\t'; }, ' ');
  return fmt::format("{}:{}:{}: {}\n  {}\n  {}^", origin.file->name,
                     static_cast<std::int64_t>(origin.line) + origin.file->first_line, column + 1,
                     cause, written, indent);
}

}  // namespace gpuassay::reflect
