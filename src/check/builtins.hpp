#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/arithmetic/interval.hpp"

namespace gpuassay::checks {

/// A WGSL function in one float format, with the error bound and the domain that the specification
/// gives it.
struct Builtin {
  std::string name;
  /// The call as a WGSL expression in the operands `x` and `y`.
  std::string wgsl;
  std::function<double(double, double)> exact;
  /// Returns the range of results that WGSL allows. Throws logic_error where a step overflows or
  /// divides by zero, since WGSL then promises nothing.
  std::function<bench::Interval(bench::Interval, bench::Interval)> allowed;
  /// The error bound in words, for the report.
  std::string bound;
  /// The domains of the operands. Only zero and normal numbers are tested, since a device may flush
  /// subnormal numbers to zero.
  bench::Interval x{};
  bench::Interval y{};
  /// For `x` in this range, the error is reported as absolute and not in ULP. The default is empty.
  bench::Interval absolute_within{1, 0};
};

std::vector<Builtin> builtins(const bench::FloatFormat& format);

}  // namespace gpuassay::checks
