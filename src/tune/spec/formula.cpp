#include "tune/spec/formula.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <vector>

namespace gpuassay::tune {
namespace {

constexpr std::size_t max_formula_length = 20000;
/// Reading recurses, so deeper nesting could overflow the stack.
constexpr int max_formula_depth = 200;

constexpr double truth(bool holds) { return holds ? 1 : 0; }

struct BinaryOperator {
  std::string_view symbol;
  int precedence;
  double (*apply)(double, double);
};

constexpr int power_precedence = 6;

// A symbol comes before any that it starts with.
constexpr auto binary_operators = std::to_array<BinaryOperator>(
    {{"||", 1, [](double a, double b) { return truth(a != 0 || b != 0); }},
     {"&&", 2, [](double a, double b) { return truth(a != 0 && b != 0); }},
     {"==", 3, [](double a, double b) { return truth(a == b); }},
     {"!=", 3, [](double a, double b) { return truth(a != b); }},
     {"<=", 3, [](double a, double b) { return truth(a <= b); }},
     {">=", 3, [](double a, double b) { return truth(a >= b); }},
     {"<", 3, [](double a, double b) { return truth(a < b); }},
     {">", 3, [](double a, double b) { return truth(a > b); }},
     {"+", 4, [](double a, double b) { return a + b; }},
     {"-", 4, [](double a, double b) { return a - b; }},
     {"*", 5, [](double a, double b) { return a * b; }},
     {"/", 5, [](double a, double b) { return a / b; }},
     {"%", 5, [](double a, double b) { return std::fmod(a, b); }},
     {"^", power_precedence, [](double a, double b) { return std::pow(a, b); }}});

constexpr auto unary_functions = std::to_array<std::pair<std::string_view, double (*)(double)>>(
    {{"floor", std::floor},
     {"ceil", std::ceil},
     {"rint", [](double a) { return std::floor(a + 0.5); }},
     {"abs", std::fabs},
     {"sign", [](double a) { return truth(a > 0) - truth(a < 0); }},
     {"sqrt", std::sqrt},
     {"exp", std::exp},
     {"ln", std::log},
     {"log", std::log},
     {"log2", std::log2},
     {"log10", std::log10},
     {"sin", std::sin},
     {"cos", std::cos},
     {"tan", std::tan},
     {"asin", std::asin},
     {"acos", std::acos},
     {"atan", std::atan},
     {"sinh", std::sinh},
     {"cosh", std::cosh},
     {"tanh", std::tanh},
     {"asinh", std::asinh},
     {"acosh", std::acosh},
     {"atanh", std::atanh}});

/// Returns nothing if no function has this name and takes this many arguments.
std::optional<double> apply_function(std::string_view name, const std::vector<double>& arguments) {
  const double sum = std::accumulate(arguments.begin(), arguments.end(), 0.0);
  if (name == "min") return std::ranges::min(arguments);
  if (name == "max") return std::ranges::max(arguments);
  if (name == "sum") return sum;
  if (name == "avg") return sum / static_cast<double>(arguments.size());
  if (arguments.size() == 2 && name == "div_up") return std::ceil(arguments[0] / arguments[1]);
  if (arguments.size() == 2 && name == "atan2") return std::atan2(arguments[0], arguments[1]);
  for (const auto& [known, function] : unary_functions) {
    if (arguments.size() == 1 && name == known) return function(arguments[0]);
  }
  return std::nullopt;
}

/// Works out the value while it reads the text, from left to right.
class FormulaReader {
 public:
  FormulaReader(std::string_view text, const Variables& variables)
      : text_(text), variables_(variables) {}

  double whole() {
    const double value = choice();
    if (take(",")) throw FormulaError("a comma stands outside a function");
    if (!rest().empty()) expected("an operator");
    return value;
  }

 private:
  /// The unread text, from its first character that is not blank.
  std::string_view rest() {
    while (at_ < text_.size() && static_cast<unsigned char>(text_[at_]) <= ' ') ++at_;
    return text_.substr(at_);
  }

  bool take(std::string_view symbol) {
    const bool there = rest().starts_with(symbol);
    if (there) at_ += symbol.size();
    return there;
  }

  [[noreturn]] void expected(std::string_view what) {
    throw FormulaError(rest().empty() ? fmt::format("it ends where {} is needed", what)
                                      : fmt::format("character {} should be {}", at_ + 1, what));
  }

  void require(std::string_view symbol) {
    if (!take(symbol)) expected(fmt::format("\"{}\"", symbol));
  }

  template <class Read>
  double nested(const Read& read) {
    if (++depth_ > max_formula_depth)
      throw FormulaError(fmt::format("it is nested over {} deep", max_formula_depth));
    const double value = read();
    --depth_;
    return value;
  }

  double choice() {
    return nested([&] {
      const double condition = operations(1);
      if (!take("?")) return condition;
      const double if_true = choice();
      require(":");
      const double if_false = choice();
      return condition != 0 ? if_true : if_false;
    });
  }

  /// Reads operands that are joined by operators of at least this precedence.
  double operations(int precedence) {
    double value = operand();
    while (true) {
      const auto next = std::ranges::find_if(binary_operators, [&](const BinaryOperator& one) {
        return rest().starts_with(one.symbol);
      });
      if (next == binary_operators.end() || next->precedence < precedence) return value;
      take(next->symbol);
      // Only ^ groups from the right.
      const int tighter = std::min(next->precedence + 1, power_precedence);
      value = next->apply(value, nested([&] { return operations(tighter); }));
    }
  }

  double operand() {
    const auto after_sign = [&] { return operations(power_precedence); };
    if (take("-")) return -nested(after_sign);
    if (take("+")) return nested(after_sign);
    if (take("(")) {
      const double value = choice();
      require(")");
      return value;
    }
    const std::string_view text = rest();
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    if (!text.empty() && (is_digit(text[0]) || text[0] == '.')) return literal(text);
    const auto end = std::ranges::find_if_not(
        text, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
    const std::string_view name(text.begin(), end);
    if (name.empty()) expected("a number or a name");
    at_ += name.size();
    return take("(") ? function(name) : variable(name);
  }

  double literal(std::string_view text) {
    double value = 0;
    const auto parsed = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    if (parsed.ec != std::errc{}) expected("a number");
    at_ += static_cast<std::size_t>(parsed.ptr - text.data());
    return value;
  }

  double function(std::string_view name) {
    std::vector<double> arguments{choice()};
    while (take(",")) arguments.push_back(choice());
    require(")");
    if (const std::optional<double> value = apply_function(name, arguments)) return *value;
    throw FormulaError(fmt::format("no function \"{}\" takes {} argument{}", name, arguments.size(),
                                   arguments.size() == 1 ? "" : "s"));
  }

  double variable(std::string_view name) const {
    if (const auto found = variables_.find(name); found != variables_.end()) return found->second;
    if (name == "_pi") return std::numbers::pi;
    if (name == "_e") return std::numbers::e;
    throw FormulaError(fmt::format("\"{}\" is not known", name));
  }

  std::string_view text_;
  const Variables& variables_;
  std::size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

double evaluate_formula(std::string_view text, const Variables& variables) {
  if (text.size() > max_formula_length)
    throw FormulaError(fmt::format("it is over {} characters long", max_formula_length));
  return FormulaReader(text, variables).whole();
}

}  // namespace gpuassay::tune
