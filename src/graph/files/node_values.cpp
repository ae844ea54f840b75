// Files that give some nodes of a graph a few numbers each.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <unordered_map>

#include "graph/files/dialect.hpp"
#include "graph/files/read.hpp"
#include "graph/files/table_rows.hpp"

namespace gpuassay::graph {
namespace {

struct NodeRow {
  std::string name;
  std::uint64_t line = 0;
  std::array<float, 3> values{1, 1, 1};
  bool found = false;
  bool may_be_comment = false;
};

std::vector<NodeRow> read_rows(Source& source, const Schema& schema, bool allow_negative) {
  std::vector<std::string> warnings;
  const Dialect dialect = find_dialect(source, schema, {}, warnings);
  std::vector<NodeRow> rows;
  Decimals decimals;
  for_each_row(source, dialect.delimiter, true, [&](const TableRow& row) {
    dialect.require_width(row.fields.size(), schema);
    NodeRow read{std::string(row.fields[dialect.columns[0]]), row.line};
    read.may_be_comment = row.may_be_comment;
    for (std::size_t i = 1; i < dialect.columns.size(); ++i) {
      const std::string_view text = row.fields[dialect.columns[i]];
      const std::optional<double> value = decimals.parse(text, row.line);
      if (!value)
        throw Fault(fmt::format("{} is not a number; a header must name the first column \"node\"",
                                cited(text)));
      read.values.at(i - 1) = to_weight(*value, text, allow_negative);
    }
    rows.push_back(std::move(read));
  });
  decimals.require_certain(source, dialect.delimiter);
  return rows;
}

std::vector<float> read_values(Source& source, const NodeNames& names, const Schema& schema,
                               bool allow_negative, float otherwise) {
  std::vector<NodeRow> rows = read_rows(source, schema, allow_negative);
  std::unordered_map<std::string_view, NodeRow*> by_name;
  for (NodeRow& row : rows) {
    const auto [first, is_new] = by_name.emplace(row.name, &row);
    if (!is_new && !row.may_be_comment)
      source.refuse(row.line, fmt::format("node {} is already listed on line {}", cited(row.name),
                                          first->second->line));
  }
  const std::size_t width = schema.names.size() - 1;
  std::vector<float> values(names.size() * width, otherwise);
  // Our own CSV puts a quote before a name that a spreadsheet would take for a formula.
  for (const char* guard : {"", "'"}) {
    for (std::size_t node = 0; node < names.size() && !by_name.empty(); ++node) {
      const auto row = by_name.find(guard + names[node]);
      if (row == by_name.end()) continue;
      std::copy_n(row->second->values.begin(), width, &values[node * width]);
      row->second->found = true;
      by_name.erase(row);
    }
  }
  const auto is_unknown = [](const NodeRow& row) { return !row.found && !row.may_be_comment; };
  if (const auto row = std::ranges::find_if(rows, is_unknown); row != rows.end())
    source.refuse(row->line,
                  fmt::format("unknown node {}: the graph has no such node", cited(row->name)));
  return values;
}

}  // namespace

std::vector<float> read_personalization(const base::Files& files, const std::filesystem::path& path,
                                        const NodeNames& names) {
  Source source(files.open_or_standard_input(path));
  const Schema schema{
      .names = {{"node", "id", "name"}, {"weight", "score", "value"}}, .nodes = 1, .required = 1};
  std::vector<float> weights = read_values(source, names, schema, false, 0);
  if (std::ranges::none_of(weights, [](float weight) { return weight > 0; }))
    source.refuse("no node has a weight over 0");
  return weights;
}

std::vector<float> read_positions(const base::Files& files, const std::filesystem::path& path,
                                  const NodeNames& names, unsigned dimensions) {
  Source source(files.open_or_standard_input(path));
  Schema schema{.names = {{"node", "id", "name"}, {"x"}, {"y"}}, .nodes = 1};
  if (dimensions == 3) schema.names.push_back({"z"});
  schema.required = schema.names.size();
  return read_values(source, names, schema, true, std::numeric_limits<float>::quiet_NaN());
}

}  // namespace gpuassay::graph
