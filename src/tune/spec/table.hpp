// Reads the tables of a TOML spec, with errors that name the file, line and key.
#pragma once

// toml++ asserts that a key follows "[", or under NDEBUG assumes so. With both turned off, it
// reports the typo as a parse error.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(expression) static_assert(true)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include <optional>
#include <string>
#include <vector>

#include "tune/spec/expression.hpp"

namespace gpuassay::tune {

/// Throws invalid_argument, with the file and line of `node`.
[[noreturn]] void refuse(const toml::node& node, const std::string& cause);
std::string origin_of(const toml::node& node);
Expression expression_of(const toml::node& node, std::string_view key);

/// A table of a spec. Whatever is missing, misspelt or of the wrong type is refused.
class Table {
 public:
  using Keys = std::vector<std::string_view>;

  Table(const toml::node& node, std::string title, const Keys& known);

  const toml::table& node() const { return *table_; }
  const toml::node* find(std::string_view key) const { return table_->get(key); }
  const toml::node& at(std::string_view key) const;

  /// The key is required unless `otherwise` gives a default.
  std::string text(std::string_view key, const std::optional<std::string>& otherwise = {}) const;
  /// The index of the key's text in `choices`, or 0 if the key is missing.
  std::size_t choice(std::string_view key, const Keys& choices) const;
  std::optional<double> number(std::string_view key, double max_value, bool whole) const;
  bool flag(std::string_view key) const;

  std::optional<Expression> expression(std::string_view key) const;
  /// Reads a single expression, or an array of up to `max_count` expressions.
  std::vector<Expression> expressions(std::string_view key, std::size_t max_count) const;
  /// Reads a single text, or an array of texts.
  std::vector<std::string> texts(std::string_view key) const;
  /// Reads a single table, or an array of tables.
  std::vector<Table> tables(std::string_view key, const Keys& known) const;
  /// The entries of a table whose keys are the user's, in the file's order.
  std::vector<std::pair<std::string, const toml::node*>> entries(std::string_view key) const;

 private:
  const toml::table* table_;
  std::string title_;
};

}  // namespace gpuassay::tune
