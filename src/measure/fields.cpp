#include "measure/fields.hpp"

#include <fmt/format.h>

#include <cmath>

namespace gpuassay::measure {

double number(const Field& field) {
  return std::visit(
      []<class T>(const T& value) {
        if constexpr (std::is_arithmetic_v<T>) return static_cast<double>(value);
        return 0.0;
      },
      field);
}

double number(const Fields& fields, const std::string& key) {
  const auto field = fields.find(key);
  return field == fields.end() ? 0 : number(field->second);
}

Field to_field(double value) {
  if (value == std::floor(value) && std::abs(value) <= 0x1p53)
    return static_cast<std::int64_t>(value);
  return value;
}

std::string to_string(const Field& field) {
  return std::visit([](const auto& value) { return fmt::to_string(value); }, field);
}

std::string to_string(const Fields& fields) {
  std::string text;
  for (const auto& [name, value] : fields)
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, to_string(value));
  return text;
}

}  // namespace gpuassay::measure
