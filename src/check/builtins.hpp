#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/arithmetic/interval.hpp"

namespace gpuassay::checks {

/// A function of WGSL in one format, with the bound and the domain that the specification gives it.
struct Builtin {
  std::string name;
  /// In `x` and `y`, which are of the format.
  std::string wgsl;
  std::function<double(double, double)> exact;
  /// Throws logic_error where a step overflows or divides by zero, since WGSL then promises
  /// nothing.
  std::function<bench::Interval(bench::Interval, bench::Interval)> allowed;
  std::string bound;
  /// Only zero and normal numbers are taken from these, since a device may flush the others.
  bench::Interval x{};
  bench::Interval y{};
  /// Where the error is to be given as an absolute one.
  bench::Interval absolute_within{1, 0};
};

std::vector<Builtin> builtins(const bench::FloatFormat& format);

}  // namespace gpuassay::checks
