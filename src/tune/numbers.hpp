// Arrays of the scalar types that a spec may name, as bytes on the host.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpuassay::tune {

struct ScalarType {
  /// The type's name in WGSL, and its name in NumPy.
  std::string_view name;
  std::string_view dtype;
  std::size_t size;
  bool integer;
  /// The lowest and highest finite values of the type.
  double min_value;
  double max_value;
  double (*load)(const char*);
  void (*store)(char*, double);

  bool holds(double value) const;
};

extern const std::array<ScalarType, 5> scalar_types;

/// Null for an unknown name.
const ScalarType* scalar_type(std::string_view name);

/// `count` numbers drawn uniformly from `low` to `high`, as raw bytes. Integers can equal `high`.
std::string random_numbers(const ScalarType& type, std::uint64_t count, double low, double high,
                           std::uint64_t seed);

struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

/// Outputs are filled with this word before a run, to reveal elements that are never written. It is
/// a NaN both as f32 and as f16.
inline constexpr std::uint32_t poison = 0x7fed7fed;

/// Describes the first element of `found` that differs from `expected` by more than the tolerance,
/// and counts such elements. Returns nothing if there are none.
std::optional<std::string> first_difference(const ScalarType& type, std::string_view found,
                                            std::string_view expected, Tolerance tolerance);

}  // namespace gpuassay::tune
