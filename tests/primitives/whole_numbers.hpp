// Small whole numbers in each type that the dense products take. Their sums are exact.
#pragma once

#include "base/half.hpp"
#include "properties.hpp"

namespace gpuassay::test {

/// From `-limit` to `limit`.
inline std::vector<int> any_whole_numbers(std::size_t count, int limit) {
  return any_values<int>(
      count, [=](std::uint32_t bits) { return static_cast<int>(bits % (2 * limit + 1)) - limit; });
}

template <class T>
std::vector<T> stored(const std::vector<int>& numbers) {
  std::vector<T> values(numbers.size());
  std::ranges::transform(numbers, values.begin(), [](int number) {
    if constexpr (std::is_same_v<T, Half>) {
      return Half{base::to_half(number)};
    } else {
      return static_cast<T>(number);
    }
  });
  return values;
}

template <class T>
bool are_numbers(const std::vector<T>& values, const std::vector<int>& numbers) {
  return std::ranges::equal(values, numbers, [](T value, int number) {
    if constexpr (std::is_same_v<T, Half>) {
      return base::from_half(value.bits) == number;
    } else {
      return static_cast<double>(value) == number;
    }
  });
}

}  // namespace gpuassay::test
