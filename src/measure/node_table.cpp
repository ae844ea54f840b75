#include "measure/node_table.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

namespace gpuassay::measure {
namespace {

std::string value_text(const std::string& text) { return text; }

std::string value_text(std::uint32_t word) {
  return word == NodeColumn::missing ? "" : fmt::to_string(word);
}

std::string value_text(float number) {
  if (!std::isfinite(number)) return "";
  // The shortest form would give a long distance an exponent.
  const bool is_long = std::abs(number) >= 1e7F && std::abs(number) < 1e15F;
  return is_long ? fmt::to_string(static_cast<std::int64_t>(number))
                 : fmt::format(FMT_COMPILE("{}"), number);
}

float value_number(float number) { return number; }

float value_number(std::uint32_t word) {
  return word == NodeColumn::missing ? NAN : static_cast<float>(word);
}

float value_number(const std::string& text) {
  char* end = nullptr;
  const float number = std::strtof(text.c_str(), &end);
  return text.empty() || *end != '\0' ? NAN : number;
}

}  // namespace

std::string cell_text(const NodeColumn& column, std::size_t row) {
  return std::visit([&](const auto& values) { return value_text(values[row]); }, column.values);
}

std::vector<float> numbers_of(const NodeColumn& column) {
  std::vector<float> numbers;
  std::visit(
      [&](const auto& values) {
        numbers.reserve(values.size());
        for (const auto& value : values) numbers.push_back(value_number(value));
      },
      column.values);
  return numbers;
}

}  // namespace gpuassay::measure
