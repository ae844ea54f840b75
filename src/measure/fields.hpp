// Named values of mixed types, such as a benchmark's parameters.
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
  /// True if the axis's values are different problems, such as array sizes, rather than different
  /// ways to solve one problem.
  bool sizes_the_problem = false;
};

/// The field as a number. Text counts as 0.
double number(const Field& field);
/// The field called `key` as a number. Text or a missing field counts as 0.
double number(const Fields& fields, const std::string& key);

/// Stores `value` as an integer if it is a whole number, and otherwise as a double.
Field to_field(double value);

std::string to_string(const Field& field);
/// Formats the fields as "name=value name=value".
std::string to_string(const Fields& fields);

}  // namespace gpuassay::measure
