#include "tune/expression.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <cmath>

#include "gpuassay/error.hpp"

namespace gpuassay::tune {

Evaluator::Evaluator(const measure::Fields& point)
    : point_(point), parser_(std::make_unique<mu::Parser>()) {
  parser_->DefineFun("div_up", +[](double a, double b) { return std::ceil(a / b); });
  parser_->DefineFun("ceil", +[](double a) { return std::ceil(a); });
  parser_->DefineFun("floor", +[](double a) { return std::floor(a); });
  parser_->DefineOprt("%", +[](double a, double b) { return std::fmod(a, b); }, mu::prMUL_DIV);
  for (const auto& [name, value] : point) {
    if (!std::holds_alternative<std::string>(value))
      parser_->DefineConst(name, measure::number(value));
  }
}

Evaluator::~Evaluator() = default;

void Evaluator::refuse(const Expression& expression, const std::string& cause) const {
  throw Error(ErrorCode::invalid_argument,
              fmt::format("{}: \"{}\" {}{}{}", expression.origin, expression.text, cause,
                          point_.empty() ? "" : "; at ", measure::to_string(point_)));
}

double Evaluator::number(const Expression& expression) const {
  double value = 0;
  try {
    parser_->SetExpr(expression.text);
    value = parser_->Eval();
  } catch (const mu::ParserError& error) {
    refuse(expression,
           fmt::format("is not an expression of the numeric axes ({})", error.GetMsg()));
  }
  if (parser_->GetNumResults() != 1) refuse(expression, "has a comma outside a function");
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
