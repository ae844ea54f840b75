// WGSL's scalars and vectors on the host, for references.
//
// An integer is exact. A float is the interval of all results that the accuracy rules of WGSL
// allow: each operation rounds the interval's ends outward and adds its own permitted error. So
// tolerances follow from the rules and the length of the chain, and cover fused and unfused
// multiply-adds. An interval stays a single point for as long as every result is exactly
// representable.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>

#include "bench/arithmetic/interval.hpp"

namespace gpuassay::bench {

enum class Type { f16, f32, f64, i32, u32, i64 };

std::string_view name(Type type);
constexpr bool is_float(Type type) { return type <= Type::f64; }

/// One component: `range` for a float, `integer` for the others.
struct Scalar {
  Interval range{};
  std::int64_t integer = 0;
};

/// A scalar, or a vector of up to four. As in WGSL, a scalar beside a vector stands for every lane.
struct Value {
  Type type = Type::f32;
  /// 0 for a value that is absent.
  int width = 0;
  std::array<Scalar, 4> lanes{};

  Value() = default;
  /// Each number must be exactly representable in the type.
  Value(Type of, std::initializer_list<double> numbers);

  Value operator[](int lane) const;
  /// The value's type as WGSL spells it, such as `vec4<f32>`.
  std::string spelling() const;
};

Value vec4(const Value& x, const Value& y, const Value& z, const Value& w);

Value operator+(const Value& a, const Value& b);
Value operator-(const Value& a, const Value& b);
Value operator-(const Value& a);
Value operator*(const Value& a, const Value& b);
Value operator/(const Value& a, const Value& b);
Value dot(const Value& a, const Value& b);
/// dot4I8Packed or dot4U8Packed, with the result's bits as a u32.
Value dot4_packed(const Value& a, const Value& b, bool is_signed);

Value min(const Value& a, const Value& b);
Value max(const Value& a, const Value& b);
/// select(otherwise, then, a > 0). The sign of `a` must be certain.
Value select_positive(const Value& otherwise, const Value& then, const Value& a);

/// `function` applied to each lane of a u32.
Value on_bits(const Value& a, const std::function<std::uint32_t(std::uint32_t)>& function);

Value sqrt(const Value& a);
Value inverse_sqrt(const Value& a);
Value exp(const Value& a);
Value log(const Value& a);
Value pow(const Value& a, const Value& b);
Value sin(const Value& a);
Value cos(const Value& a);

/// A WGSL conversion such as f32(a). Converting a float to an integer throws unless every number in
/// the float's interval truncates to the same integer.
Value convert(Type type, const Value& a);

}  // namespace gpuassay::bench
