#include "cli/print.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "base/options.hpp"
#include "native/destination.hpp"
#include "native/machine.hpp"
#include "workflow/task.hpp"

namespace gpuassay::cli {

report::Style style_for(std::FILE* stream) {
  const char* const no_colour = std::getenv("NO_COLOR");
  return {.colour = native::terminal_width(stream) && (no_colour == nullptr || *no_colour == '\0')};
}

void complain(std::string_view message) {
  const std::string named = base::with_options_named(message, base::as_flag);
  const std::string line = fmt::format("gpuassay: {}\n", base::printable_lines(named));
  // If standard error cannot be written, there is nowhere to say so.
  workflow::error_from([&] { native::write_descriptor(native::standard_error, line); });
}

void warn(std::string_view warning) {
  complain("warning: " + base::printable(base::with_options_named(warning, base::as_flag)));
}

void print(std::string_view text) {
  if (text.empty()) return;
  native::writing_to({"-"}, [&] { native::write_descriptor(native::standard_output, text); });
}

}  // namespace gpuassay::cli
