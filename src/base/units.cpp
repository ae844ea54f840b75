#include "base/units.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/text.hpp"

namespace gpuassay::base {

std::optional<Quantity> parse_quantity(std::string_view text, const Units& units) {
  text = trimmed(text);
  double number = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || !std::isfinite(number)) return std::nullopt;
  const std::string_view name = trimmed(text.substr(end - text.data()));
  if (name.empty()) return Quantity{number};
  const auto unit = units.find(name);
  if (unit == units.end()) return std::nullopt;
  return Quantity{number, unit->second};
}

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

}  // namespace gpuassay::base
