#include "bench/arithmetic/interval.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace gpuassay::bench {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The doubles around `rounded + error`.
Interval around(double rounded, double error) {
  return {error < 0 ? std::nextafter(rounded, -infinity) : rounded,
          error > 0 ? std::nextafter(rounded, infinity) : rounded};
}

Interval hull(Interval a, Interval b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

Interval sum(double a, double b) {
  const double rounded = a + b;
  const double from_b = rounded - a;
  return around(rounded, (a - (rounded - from_b)) + (b - from_b));
}

Interval product(double a, double b) {
  const double rounded = a * b;
  return around(rounded, std::fma(a, b, -rounded));
}

Interval exact_quotient(double a, double b) {
  const double rounded = a / b;
  return around(rounded, std::fma(-rounded, b, a) / b);
}

Interval corners(Interval (*operation)(double, double), Interval a, Interval b) {
  if (a.low == a.high && b.low == b.high) return operation(a.low, b.low);
  return hull(hull(operation(a.low, b.low), operation(a.low, b.high)),
              hull(operation(a.high, b.low), operation(a.high, b.high)));
}

}  // namespace

double Interval::magnitude() const { return std::max(std::abs(low), std::abs(high)); }

double FloatFormat::ulp(double x) const {
  return std::ldexp(1.0,
                    std::max(x == 0 ? min_exponent : std::ilogb(x), min_exponent) - precision + 1);
}

Interval FloatFormat::round(Interval exact) const {
  if (!(exact.magnitude() <= largest)) throw std::logic_error("a reference overflows its type");
  const double low_step = ulp(exact.low);
  const double high_step = exact.high == exact.low ? low_step : ulp(exact.high);
  Interval rounded{std::floor(exact.low / low_step) * low_step,
                   std::ceil(exact.high / high_step) * high_step};
  const double smallest_normal = std::ldexp(1.0, min_exponent);
  if (rounded.low < smallest_normal && rounded.high > -smallest_normal) rounded = hull(rounded, {});
  return rounded;
}

Interval FloatFormat::within(Interval exact, double ulps, double absolute) const {
  const double error = std::max(ulps * ulp(exact.magnitude()), absolute);
  const Interval real = add(exact, {-error, error});
  // A result is one of the format's numbers, so the ends move inward.
  const double low_step = ulp(real.low);
  const double high_step = ulp(real.high);
  return round(
      {std::ceil(real.low / low_step) * low_step, std::floor(real.high / high_step) * high_step});
}

Interval add(Interval a, Interval b) { return {sum(a.low, b.low).low, sum(a.high, b.high).high}; }

Interval multiply(Interval a, Interval b) { return corners(product, a, b); }

Interval divide(Interval a, Interval b) {
  if (b.contains(0)) throw std::logic_error("a reference divides by zero");
  return corners(exact_quotient, a, b);
}

Interval monotonic(double (*function)(double), Interval a) {
  // The host's maths library is accurate to one unit in the last place of a double.
  const auto at = [&](double x) {
    const double y = function(x);
    if (!std::isfinite(y)) throw std::logic_error("a reference leaves its function's domain");
    return hull(around(y, -1), around(y, 1));
  };
  return hull(at(a.low), at(a.high));
}

}  // namespace gpuassay::bench
