#pragma once

#include <cstdint>
#include <string>

#include "measure/fields.hpp"
#include "tune/spec/formula.hpp"

namespace gpuassay::tune {

/// A formula in a spec, such as "n / 16", whose variables are the axes.
struct Expression {
  std::string text;
  /// The expression's file, line and key, for error messages.
  std::string origin;
};

/// Evaluates expressions with the axes set to one point. A bad expression throws invalid_argument.
class Evaluator {
 public:
  explicit Evaluator(const measure::Fields& point);

  double number(const Expression& expression) const;
  /// Like `number`, but the value must be a whole number from 1 to 2^40.
  std::uint64_t count(const Expression& expression) const;
  /// `text` with each {name} of an axis replaced by the axis's value.
  std::string filled_in(std::string text) const;
  [[noreturn]] void refuse(const Expression& expression, const std::string& cause) const;

 private:
  measure::Fields point_;
  Variables variables_;
};

}  // namespace gpuassay::tune
