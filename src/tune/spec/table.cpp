#include "tune/spec/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "tune/spec/spec.hpp"

namespace gpuassay::tune {
namespace {

std::vector<const toml::node*> one_or_many(const toml::node* node) {
  std::vector<const toml::node*> all;
  if (node == nullptr) return all;
  if (!node->is_array()) return {node};
  for (const toml::node& element : *node->as_array()) all.push_back(&element);
  return all;
}

}  // namespace

Expression expression_of(const toml::node& node, std::string_view key) {
  const std::string origin = fmt::format("{}: {}", origin_of(node), key);
  if (node.is_string()) return {node.value_or(std::string()), origin};
  if (!node.is_number())
    refuse(node, fmt::format("{} must be a number, or an expression in quotes", key));
  return {node.is_integer() ? fmt::to_string(node.value_or(std::int64_t{0}))
                            : fmt::to_string(node.value_or(0.0)),
          origin};
}

std::string origin_of(const toml::node& node) {
  return fmt::format("{}:{}", *node.source().path, node.source().begin.line);
}

void refuse(const toml::node& node, const std::string& cause) { refuse_at(origin_of(node), cause); }

Table::Table(const toml::node& node, std::string title, const Keys& known)
    : table_(node.as_table()), title_(std::move(title)) {
  if (table_ == nullptr)
    refuse(node,
           fmt::format("{} must be a table with keys from: {}", title_, fmt::join(known, ", ")));
  for (const auto& [key, value] : *table_) {
    if (std::ranges::count(known, key.str()) == 0)
      refuse(value, fmt::format("unknown key \"{}\" in {}; its keys are: {}", key.str(), title_,
                                fmt::join(known, ", ")));
  }
}

const toml::node& Table::at(std::string_view key) const {
  const toml::node* const value = find(key);
  if (value == nullptr) refuse(*table_, fmt::format("{} lacks the key \"{}\"", title_, key));
  return *value;
}

std::string Table::text(std::string_view key, const std::optional<std::string>& otherwise) const {
  if (otherwise && find(key) == nullptr) return *otherwise;
  std::string value = at(key).value_or(std::string());
  if (value.empty()) refuse(at(key), fmt::format("{} must be text in quotes", key));
  return value;
}

std::size_t Table::choice(std::string_view key, const Keys& choices) const {
  const std::string value = text(key, std::string(choices.front()));
  const auto chosen = std::ranges::find(choices, value);
  if (chosen == choices.end())
    refuse(at(key), fmt::format("{} is \"{}\", and must be one of: {}", key, value,
                                fmt::join(choices, ", ")));
  return chosen - choices.begin();
}

std::optional<double> Table::number(std::string_view key, double max_value, bool whole) const {
  if (find(key) == nullptr) return std::nullopt;
  const double value = at(key).value_or(-1.0);
  if (!(value >= 0 && value <= max_value) || (whole && value != std::floor(value)))
    refuse(at(key), fmt::format("{} must be a {}number from 0 to {:g}", key, whole ? "whole " : "",
                                max_value));
  return value;
}

bool Table::flag(std::string_view key) const {
  if (find(key) == nullptr) return false;
  if (!at(key).is_boolean()) refuse(at(key), fmt::format("{} must be true or false", key));
  return at(key).value_or(false);
}

std::optional<Expression> Table::expression(std::string_view key) const {
  return find(key) == nullptr ? std::nullopt : std::optional(expression_of(at(key), key));
}

std::vector<Expression> Table::expressions(std::string_view key, std::size_t max_count) const {
  std::vector<Expression> all;
  for (const toml::node* node : one_or_many(find(key))) all.push_back(expression_of(*node, key));
  if (all.size() > max_count)
    refuse(at(key),
           fmt::format("{} has {} values, and may have {} at most", key, all.size(), max_count));
  return all;
}

std::vector<std::string> Table::texts(std::string_view key) const {
  std::vector<std::string> all;
  for (const toml::node* node : one_or_many(find(key))) {
    if (all.emplace_back(node->value_or(std::string())).empty())
      refuse(*node, fmt::format("{} takes text in quotes", key));
  }
  return all;
}

std::vector<Table> Table::tables(std::string_view key, const Keys& known) const {
  std::vector<Table> all;
  for (const toml::node* node : one_or_many(find(key)))
    all.emplace_back(*node, fmt::format("[{}]", key), known);
  return all;
}

std::vector<std::pair<std::string, const toml::node*>> Table::entries(std::string_view key) const {
  std::vector<std::pair<std::string, const toml::node*>> all;
  if (find(key) == nullptr) return all;
  if (!at(key).is_table()) refuse(at(key), fmt::format("{} must be a table", key));
  for (const auto& [name, value] : *at(key).as_table()) all.emplace_back(name.str(), &value);
  std::ranges::sort(all, [](const auto& a, const auto& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  return all;
}

}  // namespace gpuassay::tune
