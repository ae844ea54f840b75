#include "graph/files/attributes.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "graph/files/numbers.hpp"

namespace gpuassay::graph {
namespace {

std::optional<std::string> as_integer_value(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return std::to_string(value);
}

std::optional<std::string> as_real_value(std::string_view text) {
  const std::optional<double> value = parse_number(text);
  // Only Fortran reads an exponent that is marked with a D.
  if (!value || text.find_first_of("dD") != std::string_view::npos) return std::nullopt;
  if (std::isnan(*value)) return "";
  // Java, Python and JavaScript all read this spelling.
  if (std::isinf(*value)) return *value > 0 ? "Infinity" : "-Infinity";
  return std::string(text);
}

}  // namespace

std::optional<std::string> as_value(std::string_view text, AttributeType type) {
  if (type == AttributeType::text) return std::string(text);
  text = without_space(text);
  if (text.empty()) return "";
  if (type == AttributeType::integer) return as_integer_value(text);
  if (type == AttributeType::real) return as_real_value(text);
  const std::string word = lower_case(text);
  if (word == "true" || word == "1") return "true";
  if (word == "false" || word == "0") return "false";
  return std::nullopt;
}

AttributeType common_type(AttributeType a, AttributeType b) {
  const auto is_numeric = [](AttributeType type) {
    return type == AttributeType::integer || type == AttributeType::real;
  };
  if (a == b) return a;
  return is_numeric(a) && is_numeric(b) ? AttributeType::real : AttributeType::text;
}

void settle_values(NodeAttribute& attribute) {
  const auto fits = [&](const std::string& text) {
    return as_value(text, attribute.type).has_value();
  };
  while (attribute.type != AttributeType::text && !std::ranges::all_of(attribute.values, fits)) {
    attribute.type =
        attribute.type == AttributeType::integer ? AttributeType::real : AttributeType::text;
  }
  if (attribute.type == AttributeType::text) return;
  for (std::string& text : attribute.values) text = as_value(text, attribute.type).value_or("");
}

}  // namespace gpuassay::graph
