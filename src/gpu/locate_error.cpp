#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "gpu/user_code.hpp"

namespace gpuassay::gpu {

std::string locate_error(const UserCode& code, const Rendered& rendered,
                         const CompileError& error) {
  const std::optional<Position>& position = error.position;
  if (!position || position->line >= rendered.origins.size())
    return code.file + ": " + error.message;

  const std::size_t line = rendered.origins[position->line];
  const std::string_view written = base::lines_of(code.text).at(line);
  const std::string_view compiled = base::lines_of(rendered.wgsl).at(position->line);
  std::size_t column = std::min(position->column, compiled.size());
  // A template value earlier in the line may have shifted the column, so count from the line's end.
  if (written.ends_with(compiled.substr(column)))
    column = written.size() - (compiled.size() - column);
  column = std::min(column, written.size());
  std::string indent(written.substr(0, column));
  std::ranges::replace_if(indent, [](char c) { return c != '\t'; }, ' ');
  return fmt::format("{}:{}:{}: {}\n  {}\n  {}^", code.file,
                     static_cast<std::int64_t>(line) + code.first_line, column + 1, error.cause,
                     written, indent);
}

}  // namespace gpuassay::gpu
