#include "bench/axes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>
#include <set>

#include "base/options.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::bench {
namespace {

using base::option;
using base::trimmed;
using measure::Field;

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error(ErrorCode::invalid_argument,
              fmt::format(format, std::forward<Arguments>(arguments)...));
}

std::optional<double> parse_number(std::string_view text) {
  static const base::Units units{{"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}};
  text = trimmed(text);
  const bool power = text.starts_with("2^");
  const auto quantity = base::parse_quantity(text.substr(power ? 2 : 0), units);
  if (!quantity) return std::nullopt;
  const double value = (power ? std::exp2(quantity->number) : quantity->number) * quantity->unit;
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::vector<Field> parse_range(std::string_view item, std::size_t dots) {
  const std::size_t colon = item.find(':', dots);
  const std::string_view end = trimmed(item.substr(dots + 2, colon - dots - 2));
  const auto first = parse_number(item.substr(0, dots));
  const auto last = parse_number(end);
  const auto step = colon == std::string_view::npos ? 1.0 : parse_number(item.substr(colon + 1));
  if (!first || !last || !step || *step <= 0)
    refuse("\"{}\" is not a range such as 1..8, 0..64:16 or 2^10..2^26", item);
  if (*first > *last) refuse("the range {} ends before it starts", item);
  const bool doubles = item.starts_with("2^") && colon == std::string_view::npos;
  if (!doubles && end.starts_with("2^") && colon == std::string_view::npos) {
    refuse(
        "{} could mean every number or the powers of two; write both ends as powers, or give a "
        "step",
        item);
  }
  // Without the 1e-9, rounding would drop the last value of a range such as 0..0.3:0.1.
  const double steps = (doubles ? std::log2(*last / *first) : (*last - *first) / *step) + 1e-9;
  if (!(steps < max_points))
    refuse("{} has over {} values; powers of two are written 2^10..2^26", item, max_points);
  std::vector<Field> values;
  for (int i = 0; i <= steps; ++i)
    values.push_back(measure::to_field(doubles ? std::ldexp(*first, i) : *first + i * *step));
  return values;
}

std::vector<Field> parse_item(std::string_view item) {
  if (item.empty()) refuse("a value is missing");
  if (const std::size_t dots = item.find(".."); dots != std::string_view::npos)
    return parse_range(item, dots);
  if (const auto value = parse_number(item)) return {measure::to_field(*value)};
  if (item == "true" || item == "false") return {item == "true"};
  return {std::string(item)};
}

}  // namespace

std::vector<Field> parse_values(std::string_view text) {
  if (text.empty()) refuse("a value is missing");
  std::vector<Field> values;
  std::set<Field> seen;
  for (const auto item : std::views::split(text, ',')) {
    for (Field& value : parse_item(trimmed(std::string_view(item.begin(), item.end())))) {
      if (seen.insert(value).second) values.push_back(std::move(value));
    }
    if (values.size() > max_points) refuse("there are over {} values", max_points);
  }
  return values;
}

std::vector<measure::Axis> parse_axes(const std::vector<std::string>& texts) {
  std::vector<measure::Axis> axes;
  for (const std::string_view text : texts) {
    const std::size_t sign = text.find('=');
    if (sign == std::string_view::npos)
      refuse("{}: expected NAME=VALUES, such as size=2^10..2^26", option("axis", text));
    const std::string name(trimmed(text.substr(0, sign)));
    if (std::ranges::count(axes, name, &measure::Axis::name) > 0)
      refuse("{} is given twice", option("axis", name));
    try {
      axes.push_back({name, parse_values(text.substr(sign + 1))});
    } catch (const Error& error) {
      refuse("{}: {}", option("axis", name), error.what());
    }
  }
  return axes;
}

void override_axes(std::vector<measure::Axis>& axes, const std::vector<measure::Axis>& chosen) {
  for (const measure::Axis& choice : chosen) {
    const auto axis = std::ranges::find(axes, choice.name, &measure::Axis::name);
    if (axis == axes.end()) {
      refuse("{}: there is no such axis; there {}{}", option("axis", choice.name),
             axes.empty() ? "are none" : "are: ",
             fmt::join(axes | std::views::transform(&measure::Axis::name), ", "));
    }
    axis->values = choice.values;
  }
}

std::vector<measure::Fields> points_of(const std::vector<measure::Axis>& axes) {
  double count = 1;
  for (const measure::Axis& axis : axes) count *= static_cast<double>(axis.values.size());
  if (count > max_points)
    refuse("the axes span {:.0f} points, and the limit is {}", count, max_points);
  std::vector<measure::Fields> points(1);
  for (const measure::Axis& axis : axes) {
    std::vector<measure::Fields> longer;
    for (const measure::Fields& point : points) {
      for (const Field& value : axis.values) longer.emplace_back(point)[axis.name] = value;
    }
    points = std::move(longer);
  }
  return points;
}

}  // namespace gpuassay::bench
