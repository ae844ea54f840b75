#include "bench/arithmetic/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "bench/arithmetic/accuracy.hpp"

namespace gpuassay::bench {
namespace {

using namespace allowed;

FloatFormat format_of(Type type) {
  if (type == Type::f16) return f16_format;
  if (type == Type::f32) return f32_format;
  return {53, -1022, DBL_MAX};
}

Scalar wrapped(Type type, std::uint64_t bits) {
  if (type == Type::i32) return {.integer = static_cast<std::int32_t>(bits)};
  if (type == Type::u32) return {.integer = static_cast<std::uint32_t>(bits)};
  return {.integer = static_cast<std::int64_t>(bits)};
}

template <class Function>
Value each_lane(Type type, const Value& a, const Value& b, const Function& function) {
  Value result;
  result.type = type;
  result.width = std::max(a.width, b.width);
  for (int lane = 0; lane < result.width; ++lane) {
    result.lanes[lane] = function(a.lanes[a.width > 1 ? lane : 0], b.lanes[b.width > 1 ? lane : 0]);
  }
  return result;
}

template <class OnIntegers, class OnFloats>
Value binary(const Value& a, const Value& b, const OnIntegers& on_integers,
             const OnFloats& on_floats) {
  if (a.type != b.type || a.width == 0 || b.width == 0) {
    throw std::logic_error(
        "a reference mixes types, or uses an operand that the probe does not set");
  }
  return each_lane(a.type, a, b, [&](const Scalar& x, const Scalar& y) {
    return is_float(a.type) ? Scalar{on_floats(format_of(a.type), x.range, y.range)}
                            : wrapped(a.type, on_integers(x.integer, y.integer));
  });
}

template <class Function>
Value float_function(const Value& a, const Function& function) {
  return each_lane(a.type, a, a, [&](const Scalar& x, const Scalar&) {
    return Scalar{function(format_of(a.type), x.range)};
  });
}

template <class Choose>
Value extreme(const Value& a, const Value& b, const Choose& choose) {
  return binary(a, b, choose, [&](const FloatFormat&, Interval x, Interval y) {
    return Interval{choose(x.low, y.low), choose(x.high, y.high)};
  });
}

/// Sine or cosine, which is 1 at `peak` and -1 half a turn away.
Value wave(const Value& a, double (*function)(double), double peak) {
  constexpr double pi = std::numbers::pi;
  return float_function(a, [&](const FloatFormat& format, Interval x) {
    if (x.magnitude() > pi) throw std::logic_error("WGSL bounds sin and cos only within pi");
    Interval y = monotonic(function, x);
    if (x.contains(peak)) y.high = 1;
    if (x.contains(peak - pi) || x.contains(peak + pi)) y.low = -1;
    return allowed::wave(format, y);
  });
}

}  // namespace

std::string_view name(Type type) {
  constexpr std::array names{"f16", "f32", "f64", "i32", "u32", "i64"};
  return names.at(static_cast<std::size_t>(type));
}

Value::Value(Type of, std::initializer_list<double> numbers) : type(of) {
  for (const double number : numbers) {
    const Scalar scalar = is_float(type) ? Scalar{format_of(type).round({number, number})}
                                         : wrapped(type, static_cast<std::int64_t>(number));
    if (scalar.range.low != scalar.range.high) throw std::logic_error("an operand is not exact");
    lanes.at(width++) = scalar;
  }
}

Value Value::operator[](int lane) const {
  Value scalar = *this;
  scalar.width = 1;
  scalar.lanes[0] = lanes.at(lane);
  return scalar;
}

std::string Value::spelling() const {
  return width == 1 ? std::string(name(type)) : fmt::format("vec{}<{}>", width, name(type));
}

Value vec4(const Value& x, const Value& y, const Value& z, const Value& w) {
  Value vector = x;
  vector.width = 4;
  vector.lanes = {x.lanes[0], y.lanes[0], z.lanes[0], w.lanes[0]};
  return vector;
}

Value operator+(const Value& a, const Value& b) {
  return binary(
      a, b, std::plus<std::uint64_t>{},
      [](const FloatFormat& format, Interval x, Interval y) { return format.round(add(x, y)); });
}

Value operator-(const Value& a, const Value& b) {
  return binary(a, b, std::minus<std::uint64_t>{},
                [](const FloatFormat& format, Interval x, Interval y) {
                  return format.round(add(x, {-y.high, -y.low}));
                });
}

Value operator-(const Value& a) { return Value(a.type, {0}) - a; }

Value operator*(const Value& a, const Value& b) {
  return binary(a, b, std::multiplies<std::uint64_t>{},
                [](const FloatFormat& format, Interval x, Interval y) {
                  return format.round(multiply(x, y));
                });
}

Value operator/(const Value& a, const Value& b) {
  return binary(a, b, [](std::int64_t x, std::int64_t y) { return y == 0 ? x : x / y; }, quotient);
}

Value dot(const Value& a, const Value& b) {
  // WGSL leaves the order of the sum open, so references give it only sums that are exact.
  const Value products = a * b;
  Value sum = products[0];
  for (int lane = 1; lane < products.width; ++lane) sum = sum + products[lane];
  return sum;
}

Value dot4_packed(const Value& a, const Value& b, bool is_signed) {
  return each_lane(Type::u32, a, b, [&](const Scalar& x, const Scalar& y) {
    const auto byte = [&](const Scalar& word, int shift) {
      const std::int64_t bits = (word.integer >> shift) & 0xff;
      return is_signed && bits > 127 ? bits - 256 : bits;
    };
    std::int64_t sum = 0;
    for (const int shift : {0, 8, 16, 24}) sum += byte(x, shift) * byte(y, shift);
    return wrapped(Type::u32, sum);
  });
}

Value min(const Value& a, const Value& b) {
  return extreme(a, b, [](auto x, auto y) { return std::min(x, y); });
}

Value max(const Value& a, const Value& b) {
  return extreme(a, b, [](auto x, auto y) { return std::max(x, y); });
}

Value select_positive(const Value& otherwise, const Value& then, const Value& a) {
  return each_lane(a.type, a, a, [&](const Scalar& x, const Scalar&) {
    if ((x.range.low > 0) != (x.range.high > 0))
      throw std::logic_error("a reference branches on an inexact value");
    return (x.range.low > 0 ? then : otherwise).lanes[0];
  });
}

Value on_bits(const Value& a, const std::function<std::uint32_t(std::uint32_t)>& function) {
  return each_lane(Type::u32, a, a, [&](const Scalar& x, const Scalar&) {
    return wrapped(Type::u32, function(static_cast<std::uint32_t>(x.integer)));
  });
}

Value inverse_sqrt(const Value& a) { return float_function(a, inverse_root); }

Value exp(const Value& a) {
  return float_function(
      a, [](const FloatFormat& format, Interval x) { return exponential(format, std::exp, x); });
}

Value log(const Value& a) {
  return float_function(
      a, [](const FloatFormat& format, Interval x) { return logarithm(format, std::log, x); });
}

Value pow(const Value& a, const Value& b) {
  const Value log2 = float_function(
      a, [](const FloatFormat& format, Interval x) { return logarithm(format, std::log2, x); });
  return float_function(b * log2, [](const FloatFormat& format, Interval x) {
    return exponential(format, std::exp2, x);
  });
}

Value sqrt(const Value& a) { return float_function(a, root); }

Value sin(const Value& a) { return wave(a, std::sin, std::numbers::pi / 2); }

Value cos(const Value& a) { return wave(a, std::cos, 0); }

Value convert(Type type, const Value& a) {
  return each_lane(type, a, a, [&](const Scalar& x, const Scalar&) {
    const auto whole = static_cast<double>(x.integer);
    const Interval range = is_float(a.type) ? x.range : Interval{whole, whole};
    if (is_float(type)) return Scalar{format_of(type).round(range)};
    if (!is_float(a.type)) return wrapped(type, x.integer);
    if (std::trunc(range.low) != std::trunc(range.high)) {
      throw std::logic_error("a reference converts an inexact float to an integer");
    }
    return wrapped(type, static_cast<std::int64_t>(range.low));
  });
}

}  // namespace gpuassay::bench
