#pragma once

// toml++ asserts, or under NDEBUG assumes, that a key follows "[". Without either it reports the
// typo.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(expression) static_assert(true)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include <optional>
#include <string>
#include <vector>

#include "tune/expression.hpp"

namespace gpuassay::tune {

/// Throws invalid_argument, with the file and line of `node`.
[[noreturn]] void refuse(const toml::node& node, const std::string& cause);
std::string origin_of(const toml::node& node);

/// A table of a spec. Whatever is missing, misspelt or of the wrong type is refused.
class Table {
 public:
  using Keys = std::vector<std::string_view>;

  Table(const toml::node& node, std::string title, const Keys& known);

  const toml::table& node() const { return *table_; }
  const toml::node* find(std::string_view key) const { return table_->get(key); }
  const toml::node& at(std::string_view key) const;

  /// The key is required unless there is a value for its absence.
  std::string text(std::string_view key, const std::optional<std::string>& otherwise = {}) const;
  /// The place of its text among `choices`; 0 if it is missing.
  std::size_t choice(std::string_view key, const Keys& choices) const;
  std::optional<double> number(std::string_view key, double most, bool whole) const;
  bool flag(std::string_view key) const;

  std::optional<Expression> expression(std::string_view key) const;
  /// One, or an array of up to `most`.
  std::vector<Expression> expressions(std::string_view key, std::size_t most) const;
  /// One table, or an array of them.
  std::vector<Table> tables(std::string_view key, const Keys& known) const;
  /// The entries of a table whose keys are the user's, in the file's order.
  std::vector<std::pair<std::string, const toml::node*>> entries(std::string_view key) const;

 private:
  const toml::table* table_;
  std::string title_;
};

}  // namespace gpuassay::tune
