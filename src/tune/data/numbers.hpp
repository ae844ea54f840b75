// The scalar types that buffers, textures and data files hold, as bytes on the host.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace gpuassay::tune {

struct ScalarType {
  /// The type's name in a spec, and its name in NumPy.
  std::string_view name;
  std::string_view dtype;
  std::size_t size;
  /// The bits of the significand, and the exponent of the smallest normal number. Both are 0 for an
  /// integer.
  int digits;
  int min_exponent;
  /// The lowest and highest finite values of the type, as far as a double holds them exactly.
  double min_value;
  double max_value;
  double (*load)(const char*);
  void (*store)(char*, double);

  bool is_integer() const { return digits == 0; }
  bool holds(double value) const;
  /// The distance from a finite `value` to the type's next number away from zero: one ULP.
  double spacing_at(double value) const;
};

extern const std::array<ScalarType, 11> scalar_types;

/// Null for an unknown name.
const ScalarType* scalar_type(std::string_view name);

/// Outputs are filled with this word before a run, to reveal elements that are never written. It is
/// a NaN both as f32 and as f16.
inline constexpr std::uint32_t poison = 0x7fed7fed;

/// Whether the scalar at byte `at` looks as it does in a buffer that is filled with `poison`.
bool is_poison(const ScalarType& type, std::string_view bytes, std::size_t at);

}  // namespace gpuassay::tune
