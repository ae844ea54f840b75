#include "tune/spec/expression.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::tune {

Evaluator::Evaluator(const measure::Fields& point) : point_(point) {
  for (const auto& [name, value] : point) {
    if (!std::holds_alternative<std::string>(value)) variables_[name] = measure::number(value);
  }
}

void Evaluator::refuse(const Expression& expression, const std::string& cause) const {
  throw Error(ErrorCode::invalid_argument,
              fmt::format("{}: \"{}\" {}{}{}", expression.origin, expression.text, cause,
                          point_.empty() ? "" : "; at ", measure::to_string(point_)));
}

std::string Evaluator::filled_in(std::string text) const {
  for (const auto& [axis, value] : point_) {
    if (text.find('{') == std::string::npos) break;
    text = base::replaced(text, fmt::format("{{{}}}", axis), measure::to_string(value));
  }
  return text;
}

double Evaluator::number(const Expression& expression) const {
  double value = 0;
  try {
    value = evaluate_formula(expression.text, variables_);
  } catch (const FormulaError& error) {
    refuse(expression, fmt::format("is not an expression of the numeric axes ({})", error.what()));
  }
  if (!std::isfinite(value)) refuse(expression, "is not finite");
  return value;
}

std::uint64_t Evaluator::count(const Expression& expression) const {
  const double value = number(expression);
  if (value != std::floor(value))
    refuse(expression, fmt::format("is {}, not a whole number (div_up(a, b) rounds up)", value));
  if (value < 1 || value > 0x1p40)
    refuse(expression, fmt::format("is {}, and must be from 1 to 2^40", value));
  return static_cast<std::uint64_t>(value);
}

}  // namespace gpuassay::tune
