// Interval arithmetic in a floating-point format. Every interval returned contains the true result.
#pragma once

namespace gpuassay::bench {

struct Interval {
  double low = 0;
  double high = 0;

  bool contains(double x) const { return low <= x && x <= high; }
  double magnitude() const;
};

struct FloatFormat {
  /// Bits of significand, the hidden one included.
  int precision;
  /// The smallest normal number is 2 to this power.
  int min_exponent;
  double largest;

  /// The spacing of the format's numbers at `x`.
  double ulp(double x) const;

  /// Widens `exact` to every result that WGSL allows: an operation may round either way, and may
  /// flush subnormals to zero. Throws on overflow, because WGSL then allows any result and a check
  /// could not fail.
  Interval round(Interval exact) const;

  /// Widens `exact` by `ulps` units in the last place or by `absolute`, whichever is more. That
  /// error must be at least one unit in the last place.
  Interval within(Interval exact, double ulps, double absolute = 0) const;
};

// These are exact where a double can hold the result, and one step wider where not.
Interval add(Interval a, Interval b);
Interval multiply(Interval a, Interval b);
Interval divide(Interval a, Interval b);

/// The image of `a` under a function that is monotonic on it.
Interval monotonic(double (*function)(double), Interval a);

}  // namespace gpuassay::bench
