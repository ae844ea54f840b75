#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace gpuassay::measure {

using Field = std::variant<bool, std::int64_t, double, std::string>;
using Fields = std::map<std::string, Field>;

/// One dimension of a sweep.
struct Axis {
  std::string name;
  std::vector<Field> values{};
  /// Its values are different problems, not different ways to solve one.
  bool sizes_the_problem = false;
};

/// Text counts as 0.
double number(const Field& field);
/// So does a field that is missing.
double number(const Fields& fields, const std::string& key);

/// An integer, if the value is one.
Field to_field(double value);

std::string to_string(const Field& field);
/// As "name=value name=value".
std::string to_string(const Fields& fields);

}  // namespace gpuassay::measure
