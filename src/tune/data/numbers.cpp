#include "tune/data/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/half.hpp"

namespace gpuassay::tune {
namespace {

template <class T>
double load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<double>(value);
}

template <class T>
void store(char* bytes, double number) {
  const auto value = static_cast<T>(number);
  std::memcpy(bytes, &value, sizeof value);
}

template <class T>
constexpr ScalarType native(std::string_view name, std::string_view dtype) {
  using Limits = std::numeric_limits<T>;
  const double bound = Limits::is_integer ? 0x1p53 : static_cast<double>(Limits::max());
  return {name,
          dtype,
          sizeof(T),
          Limits::is_integer ? 0 : Limits::digits,
          Limits::is_integer ? 0 : Limits::min_exponent - 1,
          std::max(-bound, static_cast<double>(Limits::lowest())),
          std::min(bound, static_cast<double>(Limits::max())),
          load<T>,
          store<T>};
}

}  // namespace

const std::array<ScalarType, 11> scalar_types{
    native<float>("f32", "f4"),
    ScalarType{
        "f16", "f2", 2, 11, -14, -65504, 65504,
        [](const char* bytes) {
          return base::from_half(static_cast<std::uint16_t>(load<std::uint16_t>(bytes)));
        },
        [](char* bytes, double value) { store<std::uint16_t>(bytes, base::to_half(value)); }},
    native<double>("f64", "f8"),
    native<std::uint32_t>("u32", "u4"),
    native<std::int32_t>("i32", "i4"),
    native<std::uint8_t>("u8", "u1"),
    native<std::int8_t>("i8", "i1"),
    native<std::uint16_t>("u16", "u2"),
    native<std::int16_t>("i16", "i2"),
    native<std::uint64_t>("u64", "u8"),
    native<std::int64_t>("i64", "i8")};

bool ScalarType::holds(double value) const {
  return value >= min_value && value <= max_value && (!is_integer() || value == std::floor(value));
}

double ScalarType::spacing_at(double value) const {
  if (is_integer()) return 1;
  return std::ldexp(1.0, std::max(std::ilogb(value), min_exponent) - (digits - 1));
}

const ScalarType* scalar_type(std::string_view name) {
  const auto found = std::ranges::find(scalar_types, name, &ScalarType::name);
  return found == scalar_types.end() ? nullptr : &*found;
}

bool is_poison(const ScalarType& type, std::string_view bytes, std::size_t at) {
  constexpr std::string_view pattern = "\xed\x7f\xed\x7f\xed\x7f\xed\x7f";
  if (type.size > 1) return bytes.substr(at, type.size) == pattern.substr(0, type.size);
  // Any byte is a likely value by itself, so its neighbour must fit the pattern too.
  const std::size_t first = bytes[at] == pattern[1] && at > 0 ? at - 1 : at;
  return pattern.starts_with(bytes.substr(first, 2));
}

}  // namespace gpuassay::tune
