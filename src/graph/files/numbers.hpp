// The numbers in a file's fields.
#pragma once

#include "graph/files/source.hpp"

namespace gpuassay::graph {

/// With a decimal point.
std::optional<double> parse_number(std::string_view text);

/// Throws a Fault unless `value`, which was written as `text`, is finite as an f32 and allowed.
float to_weight(double value, std::string_view text, bool allow_negative);

/// Reads numbers with either decimal mark. "1,250" and "1.250" may also be whole numbers with their
/// digits grouped, which only the rest of the file can tell.
class Decimals {
 public:
  Decimals() = default;
  explicit Decimals(std::optional<char> mark) : mark_(mark) {}

  std::optional<double> parse(std::string_view text, std::uint64_t line);

  /// Takes in what was seen in the next block.
  void merge(const Decimals& later, std::uint64_t lines_before);

  /// Refuses a number that the file as a whole leaves in doubt.
  void require_certain(const Source& source, char delimiter) const;

 private:
  struct Seen {
    bool as_decimal = false;
    /// The first number in which it may group digits.
    std::uint64_t doubtful_line = 0;
    std::string doubtful{};
  };

  std::optional<char> mark_;
  Seen point_;
  Seen comma_;
};

}  // namespace gpuassay::graph
