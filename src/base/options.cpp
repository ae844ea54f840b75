#include "base/options.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace gpuassay::base {
namespace {

// A marker is the name and the value between these control characters. Messages quote a user's
// text through `printable`, which removes them.
constexpr char marker_start = '\x1c';
constexpr char marker_value = '\x1d';
constexpr char marker_end = '\x1e';

}  // namespace

std::string option(std::string_view name, std::string_view value) {
  return marker_start + std::string(name) + marker_value + std::string(value) + marker_end;
}

std::string with_options_named(std::string_view message, const OptionNamer& namer) {
  std::string named;
  while (true) {
    const std::size_t start = message.find(marker_start);
    const std::size_t value = message.find(marker_value, start);
    const std::size_t end = message.find(marker_end, value);
    if (end == std::string_view::npos) return named.append(message);
    named.append(message.substr(0, start));
    named += namer(std::string(message.substr(start + 1, value - start - 1)),
                   std::string(message.substr(value + 1, end - value - 1)));
    message.remove_prefix(end + 1);
  }
}

std::string as_flag(const std::string& name, const std::string& value) {
  const std::string flag = name == "decimal_mark" ? "decimal" : replaced(name, "_", "-");
  return "--" + flag + (value.empty() ? "" : " " + value);
}

std::string as_field(const std::string& name, const std::string& value) {
  return value.empty() ? name : name + " = " + value;
}

}  // namespace gpuassay::base
