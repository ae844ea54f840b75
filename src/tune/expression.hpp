#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "measure/fields.hpp"

namespace mu {
class Parser;
}

namespace gpuassay::tune {

/// Arithmetic on the axes, as a spec has it.
struct Expression {
  std::string text;
  /// Its file, line and key, for messages.
  std::string origin;
};

/// Works out expressions at one point. Mistakes throw invalid_argument.
class Evaluator {
 public:
  explicit Evaluator(const measure::Fields& point);
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  ~Evaluator();

  double number(const Expression& expression) const;
  /// A whole number from 1 on.
  std::uint64_t count(const Expression& expression) const;
  [[noreturn]] void refuse(const Expression& expression, const std::string& cause) const;

 private:
  measure::Fields point_;
  std::unique_ptr<mu::Parser> parser_;
};

}  // namespace gpuassay::tune
