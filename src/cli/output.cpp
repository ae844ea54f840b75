#include "cli/output.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "gpuassay/error.hpp"
#include "os/os.hpp"

namespace gpuassay::cli {

report::Style style_for(std::FILE* stream) {
  const char* const no_colour = std::getenv("NO_COLOR");
  return {.colour = os::terminal_width(stream) && (no_colour == nullptr || *no_colour == '\0')};
}

void complain(std::string_view message) {
  std::fputs(fmt::format("gpuassay: {}\n", report::printable(message)).c_str(), stderr);
}

void print(std::string_view text) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!written && errno != EPIPE) {
    throw Error(ErrorCode::io,
                fmt::format("cannot write standard output: {}", std::strerror(errno)));
  }
}

Output::Output(JsonTarget json) : json_(std::move(json)) {
  if (!json_ || json_ == "-") return;
  if (json_->empty()) throw Error(ErrorCode::invalid_argument, "--json needs a file name, or -");
  try {
    os::require_writable(*json_);
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("--json: {}", error.what()));
  }
}

void Output::deliver(std::string_view text, const Json& json) const {
  if (json_ == "-") return print(to_text(json));
  try {
    if (json_) os::replace_file(*json_, to_text(json));
  } catch (const Error&) {
    print(text);
    throw;
  }
  print(text);
}

}  // namespace gpuassay::cli
