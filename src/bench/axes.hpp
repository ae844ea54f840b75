// The axes of a sweep, from what users type to the points that they span.
#pragma once

#include <string_view>
#include <vector>

#include "measure/fields.hpp"

namespace gpuassay::bench {

inline constexpr std::size_t most_points = 20'000;

/// Items with commas between them. Each is a number such as 64, 2^10 or 4MiB, a range (1..8,
/// 0..64:16, or the powers of two 2^10..2^26), a bool or a word. Repeats are dropped. Throws
/// invalid_argument.
std::vector<measure::Field> parse_values(std::string_view text);

/// The same after "NAME=", for each of `texts`.
std::vector<measure::Axis> parse_axes(const std::vector<std::string>& texts);

/// Gives `axes` the values of those of `chosen` that have their names, and refuses other names.
void override_axes(std::vector<measure::Axis>& axes, const std::vector<measure::Axis>& chosen);

/// The product, with the last axis varying fastest. Throws invalid_argument past `most_points`.
std::vector<measure::Fields> points_of(const std::vector<measure::Axis>& axes);

}  // namespace gpuassay::bench
