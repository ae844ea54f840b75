// Numbers that your WGSL gets at run time. Unlike a constant, such a parameter can change from call
// to call with no new compile.
#pragma once

#include <concepts>
#include <map>
#include <string>

#include "gpuassay/element.hpp"

namespace gpuassay {

/// A floating-point number becomes an f32, a signed integer an i32, and an unsigned integer a u32.
/// A call throws invalid_argument for an integer that does not fit its type.
class Scalar {
 public:
  Scalar(std::floating_point auto value)
      : type_(detail::ElementType::f32), value_(static_cast<double>(value)) {}
  Scalar(std::signed_integral auto value)
      : type_(detail::ElementType::i32), value_(static_cast<double>(value)) {}
  Scalar(std::unsigned_integral auto value)
      : type_(detail::ElementType::u32), value_(static_cast<double>(value)) {}

  /// The internals. Not for direct use.
  Scalar(detail::ElementType type, double value) : type_(type), value_(value) {}
  detail::ElementType type() const { return type_; }
  double value() const { return value_; }

 private:
  detail::ElementType type_;
  double value_;
};

/// Parameters, by the names that the WGSL uses for them.
using Scalars = std::map<std::string, Scalar>;

}  // namespace gpuassay
