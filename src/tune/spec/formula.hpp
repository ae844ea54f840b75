// Arithmetic written as text, such as "div_up(n, 64) * 2".
//
// From the loosest binding to the tightest, the operators are ?:, ||, &&, the comparisons, + and -,
// then * / %, the signs, and ^. All values are doubles, and true is 1.
#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gpuassay::tune {

/// Says what is wrong with a formula, and where.
struct FormulaError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using Variables = std::map<std::string, double, std::less<>>;

/// Throws FormulaError. The value may be infinite or NaN.
double evaluate_formula(std::string_view text, const Variables& variables);

}  // namespace gpuassay::tune
