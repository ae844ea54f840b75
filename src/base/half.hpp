// IEEE 754 half precision on the host, which C++20 has no type for.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace gpuassay::base {

inline double from_half(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  double size = std::ldexp(fraction + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 != 0 ? -size : size;
}

/// Rounds to the nearest.
inline std::uint16_t to_half(double value) {
  const double size = std::abs(value);
  int bits = std::isnan(value) ? 0x7e00 : 0x7c00;
  if (size < 65520) {
    const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
    bits =
        (exponent + 14) * 1024 + static_cast<int>(std::nearbyint(std::ldexp(size, 10 - exponent)));
  }
  return static_cast<std::uint16_t>(bits | (std::signbit(value) ? 0x8000 : 0));
}

}  // namespace gpuassay::base
