// The results that the WGSL specification allows for its inexact operations.
#pragma once

#include <cmath>

#include "bench/arithmetic/interval.hpp"

namespace gpuassay::bench {

inline constexpr FloatFormat f16_format{11, -14, 65504};
inline constexpr FloatFormat f32_format{24, -126, 0x1.fffffep127};

namespace allowed {

inline Interval quotient(const FloatFormat& format, Interval a, Interval b) {
  return format.within(divide(a, b), 2.5);
}

inline Interval inverse_root(const FloatFormat& format, Interval x) {
  return format.within(divide({1, 1}, monotonic(std::sqrt, x)), 2);
}

inline Interval root(const FloatFormat& format, Interval x) {
  return quotient(format, {1, 1}, inverse_root(format, x));
}

inline Interval exponential(const FloatFormat& format, double (*function)(double), Interval x) {
  return format.within(monotonic(function, x),
                       (format.precision == 11 ? 1 : 3) + 2 * x.magnitude());
}

/// The bound is absolute from 1/2 to 2, where the result passes zero, and 3 ULP elsewhere.
inline Interval logarithm(const FloatFormat& format, double (*function)(double), Interval x) {
  const double near_one = format.precision == 11 ? 0x1p-7 : 0x1p-21;
  return format.within(monotonic(function, x), x.low < 0.5 || x.high > 2 ? 3 : 0,
                       x.low <= 2 && x.high >= 0.5 ? near_one : 0);
}

/// The allowed results of a sine or cosine whose true value is `exact`. WGSL gives this bound only
/// for arguments from -pi to pi.
inline Interval wave(const FloatFormat& format, Interval exact) {
  return format.within(exact, 0, format.precision == 11 ? 0x1p-7 : 0x1p-11);
}

}  // namespace allowed
}  // namespace gpuassay::bench
