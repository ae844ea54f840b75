// Parses the axes of a sweep. An axis is a named parameter with a list of values, and a point is
// one choice of a value from each axis.
#pragma once

#include <string_view>
#include <vector>

#include "measure/fields.hpp"

namespace gpuassay::bench {

inline constexpr std::size_t max_points = 20'000;

/// Parses a comma-separated list. Each item is a number such as 64, 2^10 or 4MiB, a range (1..8,
/// 0..64:16, or the powers of two 2^10..2^26), a bool or a word. Repeated values are dropped.
/// Throws invalid_argument.
std::vector<measure::Field> parse_values(std::string_view text);

/// Parses each of `texts` as NAME=VALUES, where VALUES is a list for `parse_values`.
std::vector<measure::Axis> parse_axes(const std::vector<std::string>& texts);

/// Replaces the values of each axis that `chosen` names. Throws invalid_argument for a name that is
/// not in `axes`.
void override_axes(std::vector<measure::Axis>& axes, const std::vector<measure::Axis>& chosen);

/// Every combination of the axes' values, with the last axis varying fastest. Throws
/// invalid_argument if there are more than `max_points`.
std::vector<measure::Fields> points_of(const std::vector<measure::Axis>& axes);

}  // namespace gpuassay::bench
