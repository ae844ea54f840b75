#include "check/builtins.hpp"

#include <fmt/format.h>

#include <numbers>
#include <stdexcept>

#include "bench/arithmetic/accuracy.hpp"

namespace gpuassay::checks {
namespace {

using bench::FloatFormat;
using bench::Interval;
namespace allowed = bench::allowed;

Interval point(double value) { return {value, value}; }

Interval negated(Interval a) { return {-a.high, -a.low}; }

/// The quotient's bound holds only for a divisor whose reciprocal is normal too.
Interval quotient(const FloatFormat& format, Interval a, Interval b) {
  if (b.magnitude() > std::ldexp(1, -format.min_exponent))
    throw std::logic_error("outside the domain");
  return allowed::quotient(format, a, b);
}

Interval hyperbolic_tangent(const FloatFormat& format, Interval x) {
  const Interval up = allowed::exponential(format, std::exp, x);
  const Interval down = allowed::exponential(format, std::exp, negated(x));
  const auto halved = [&](Interval sum) {
    return format.round(multiply(format.round(sum), point(0.5)));
  };
  const Interval inherited =
      quotient(format, halved(add(up, negated(down))), halved(add(up, down)));
  const double exact = std::tanh(x.low);
  return {std::min(inherited.low, exact - 1e-5), std::max(inherited.high, exact + 1e-5)};
}

}  // namespace

std::vector<Builtin> builtins(const FloatFormat& f) {
  const bool half = f.precision == 11;
  const Interval any{-f.largest, f.largest};
  const Interval positive{std::ldexp(1, f.min_exponent), f.largest};
  const Interval divisor{-std::ldexp(1, -f.min_exponent), std::ldexp(1, -f.min_exponent)};
  const Interval turn{-std::numbers::pi, std::numbers::pi};
  const double doublings = std::log2(f.largest);
  const Interval exponents{-doublings, doublings};
  const Interval natural{-std::log(f.largest), std::log(f.largest)};

  const auto unary = [](const std::string& name, double (*exact)(double),
                        const std::function<Interval(Interval)>& bounds, std::string bound,
                        Interval x, Interval absolute = {1, 0}) {
    return Builtin{name,
                   name + "(x)",
                   [=](double a, double) { return exact(a); },
                   [=](Interval a, Interval) { return bounds(a); },
                   std::move(bound),
                   x,
                   {},
                   absolute};
  };
  const auto exponential = [&](const std::string& name, double (*exact)(double), Interval x) {
    return unary(
        name, exact, [=](Interval a) { return allowed::exponential(f, exact, a); },
        half ? "1 + 2|x| ULP" : "3 + 2|x| ULP", x);
  };
  const auto logarithm = [&](const std::string& name, double (*exact)(double)) {
    return unary(name, exact, [=](Interval a) { return allowed::logarithm(f, exact, a); },
                 fmt::format("3 ULP, or 2^{} for x from 0.5 to 2", half ? -7 : -21), positive,
                 {0.5, 2});
  };
  const auto wave = [=](double (*exact)(double)) {
    return [=](Interval a) { return allowed::wave(f, point(exact(a.low))); };
  };
  const std::string wave_bound = fmt::format("2^{} for x within pi", half ? -7 : -11);
  const auto sine = wave(std::sin);
  const auto cosine = wave(std::cos);

  return {{"div", "x / y", std::divides{},
           [=](Interval a, Interval b) { return quotient(f, a, b); }, "2.5 ULP", any, divisor},
          unary(
              "sqrt", std::sqrt, [=](Interval a) { return allowed::root(f, a); },
              "the same as for 1 / inverseSqrt(x)", positive),
          unary(
              "inverseSqrt", [](double a) { return 1 / std::sqrt(a); },
              [=](Interval a) { return allowed::inverse_root(f, a); }, "2 ULP", positive),
          exponential("exp", std::exp, natural),
          exponential("exp2", std::exp2, exponents),
          logarithm("log", std::log),
          logarithm("log2", std::log2),
          {"pow", "pow(x, y)", [](double a, double b) { return std::pow(a, b); },
           [=](Interval a, Interval b) {
             return allowed::exponential(f, std::exp2,
                                         f.round(multiply(b, allowed::logarithm(f, std::log2, a))));
           },
           "the same as for exp2(y * log2(x))", positive, exponents},
          unary("sin", std::sin, sine, wave_bound, turn, turn),
          unary("cos", std::cos, cosine, wave_bound, turn, turn),
          unary(
              "tan", std::tan, [=](Interval a) { return quotient(f, sine(a), cosine(a)); },
              "the same as for sin(x) / cos(x)", turn, turn),
          {"atan2", "atan2(x, y)", [](double a, double b) { return std::atan2(a, b); },
           [=](Interval a, Interval b) {
             if (a.low == 0 || b.low == 0) throw std::logic_error("outside the domain");
             return f.within(point(std::atan2(a.low, b.low)), half ? 5 : 4096);
           },
           half ? "5 ULP" : "4096 ULP", any, divisor},
          unary(
              "tanh", std::tanh, [=](Interval a) { return hyperbolic_tangent(f, a); },
              "1e-5, or the same as for sinh(x) / cosh(x)", natural, natural)};
}

}  // namespace gpuassay::checks
