// The numbers in a file's fields.
#pragma once

#include "graph/files/source.hpp"

namespace gpuassay::graph {

/// Parses a number whose decimal mark is a point.
std::optional<double> parse_number(std::string_view text);

/// Converts `value`, which the file wrote as `text`, to an f32. Throws a Fault if the value is not
/// finite or too large. Unless `allow_negative` is set, a negative or tiny value also throws.
float to_weight(double value, std::string_view text, bool allow_negative);

/// Reads numbers whose decimal mark is a point or a comma. In "1,250" and "1.250" the mark may
/// instead be a thousands separator, and only the rest of the file can tell which it is.
class Decimals {
 public:
  Decimals() = default;
  explicit Decimals(std::optional<char> mark) : mark_(mark) {}

  std::optional<double> parse(std::string_view text, std::uint64_t line);

  /// Adds the marks that `later` saw in the next block of the file.
  void merge(const Decimals& later, std::uint64_t lines_before);

  /// Whether every number that has been read has only one meaning.
  bool is_certain(char delimiter) const { return first_doubt(delimiter) == nullptr; }
  /// Throws invalid_argument if a number is still ambiguous after the whole file has been read.
  void require_certain(const Source& source, char delimiter) const;

 private:
  struct Seen {
    bool as_decimal = false;
    /// The first number in which this mark could be a thousands separator, and its line.
    std::uint64_t doubtful_line = 0;
    std::string doubtful{};
  };

  const Seen* first_doubt(char delimiter) const;

  std::optional<char> mark_;
  Seen point_;
  Seen comma_;
};

}  // namespace gpuassay::graph
