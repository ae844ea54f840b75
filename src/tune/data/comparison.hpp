// Compares what a kernel wrote with the right answer.
#pragma once

#include <optional>

#include "tune/data/layout.hpp"

namespace gpuassay::tune {

struct Tolerance {
  /// A number may be off by the sum of these three: a fixed amount, a share of the right value, and
  /// a count of ULPs at the right value.
  double absolute = 0;
  double relative = 0;
  double ulps = 0;
  /// The limit on a field's normalised mean squared error: the sum of its squared errors, divided
  /// by the sum of the squares of its right values. If nothing else is set, it is the only limit.
  std::optional<double> nmse{};
};

/// How one buffer is judged.
struct Standard {
  Layout layout;
  /// One for each field.
  std::vector<Tolerance> tolerances{};
  /// The elements of the layout's list may come in any order.
  bool any_order = false;

  /// Describes the first number of `found` that is wrong, and counts such numbers. The text is
  /// meant to follow the buffer's name. Returns nothing if `found` is right.
  std::optional<std::string> first_difference(std::string found, std::string_view expected) const;
  /// Like `first_difference`, but stops at the first wrong number and keeps the order.
  bool accepts(std::string_view found, std::string_view expected) const;
};

}  // namespace gpuassay::tune
