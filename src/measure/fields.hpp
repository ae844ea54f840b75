#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

namespace gpuassay::measure {

using Field = std::variant<bool, std::int64_t, double, std::string>;
using Fields = std::map<std::string, Field>;

/// The field as a number, or 0 if it is missing or is none.
inline double number(const Fields& fields, const std::string& key) {
  const auto field = fields.find(key);
  if (field == fields.end()) return 0;
  if (const auto* whole = std::get_if<std::int64_t>(&field->second))
    return static_cast<double>(*whole);
  const auto* real = std::get_if<double>(&field->second);
  return real != nullptr ? *real : 0;
}

}  // namespace gpuassay::measure
