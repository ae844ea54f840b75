// Arrays of the scalar types that a spec may name, as bytes on the host.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpuassay::tune {

struct ScalarType {
  /// In WGSL, and in NumPy.
  std::string_view name;
  std::string_view dtype;
  std::size_t size;
  bool integer;
  /// Of its finite values.
  double least;
  double most;
  double (*load)(const char*);
  void (*store)(char*, double);

  bool holds(double value) const;
};

extern const std::array<ScalarType, 5> scalar_types;

/// Null for an unknown name.
const ScalarType* scalar_type(std::string_view name);

/// Even from `low` to `high`, which integers may also reach.
std::string random_numbers(const ScalarType& type, std::uint64_t count, double low, double high,
                           std::uint64_t seed);

struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

/// Outputs are filled with it. As f32 and as f16 it is a NaN.
inline constexpr std::uint32_t poison = 0x7fed7fed;

/// Says which elements of `found` are further from `expected` than the tolerance, if any are.
std::optional<std::string> first_difference(const ScalarType& type, std::string_view found,
                                            std::string_view expected, Tolerance tolerance);

}  // namespace gpuassay::tune
