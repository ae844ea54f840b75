// Numbers with units, as people type and read them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace gpuassay::base {

/// From the name of a unit to its size, as in {"KiB", 1024}.
using Units = std::map<std::string, double, std::less<>>;

struct Quantity {
  double number = 0;
  /// The size of the unit that followed the number, or 1 if none did.
  double unit = 1;
};

/// Reads a finite number that may be followed by one of `units`, as in "2.5 GiB". Returns nothing
/// for any other text.
std::optional<Quantity> parse_quantity(std::string_view text, const Units& units);

/// Four significant digits with an SI prefix: "65.42 TFLOP/s", "312.0 ns".
std::string si(double value, std::string_view unit);

/// A size with a binary prefix: "48 KiB", "2.5 GiB".
std::string binary_size(std::uint64_t bytes);

}  // namespace gpuassay::base
