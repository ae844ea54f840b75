// A table with a row for each node, which gives a graph labels, attributes and isolated nodes.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "graph/files/attributes.hpp"
#include "graph/files/dialect.hpp"
#include "graph/files/read.hpp"
#include "graph/files/table_rows.hpp"
#include "graph/files/tally.hpp"

namespace gpuassay::graph {
namespace {

/// Gives a column of text the narrowest type that loses nothing. "007" stays text.
void infer_column_type(NodeAttribute& column, char delimiter) {
  Decimals decimals;
  bool has_booleans = false;
  bool has_numbers = false;
  for (const std::string& text : column.values) {
    const std::string word = lower_case(text);
    const std::size_t digit = text.starts_with('-') ? 1 : 0;
    const bool is_code =
        text.starts_with('+') || (text.size() > digit + 1 && text[digit] == '0' &&
                                  text[digit + 1] >= '0' && text[digit + 1] <= '9');
    if (word == "true" || word == "false") {
      has_booleans = true;
    } else if (!text.empty()) {
      if (is_code || word.find('d') != std::string::npos || !decimals.parse(text, 1)) return;
      has_numbers = true;
    }
  }
  if (has_booleans == has_numbers || !decimals.is_certain(delimiter)) return;
  for (std::string& text : column.values) std::ranges::replace(text, ',', '.');
  column.type = has_numbers ? AttributeType::integer : AttributeType::boolean;
  settle_values(column);
}

class NodeTableReader {
 public:
  NodeTableReader(Source& source, GraphFile& file) : source_(source), file_(file) {
    for (std::size_t node = 0; node < file.names.size(); ++node)
      nodes_.emplace(file.names[node], node);
  }

  void read() {
    const Schema schema{.names = {{"id", "node", "name", "label"}}, .nodes = 1, .required = 1};
    Dialect dialect = find_dialect(source_, schema, {}, file_.warnings);
    header_ = std::move(dialect.header);
    for_each_row(source_, dialect.delimiter, false, [&](const TableRow& row) {
      rows_.push_back({{row.fields.begin(), row.fields.end()}, row.line, row.may_be_comment});
    });
    if (header_.empty()) {
      find_unnamed_header();
    } else {
      choose_id_column(dialect.columns[0], schema.names[0]);
    }
    for (const std::string& title : header_) {
      const std::string lower = lower_case(title);
      std::string name = is_label_or_axis(lower) ? lower : title;
      if (name.empty() || std::ranges::count(columns_, name, &NodeAttribute::name) > 0)
        name += fmt::format("{}{}", name.empty() ? "column " : " ", columns_.size() + 1);
      columns_.push_back({name});
    }
    place_rows();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (i != id_column_ && !columns_[i].values.empty())
        add_column(columns_[i], dialect.delimiter);
    }
  }

 private:
  struct Row {
    std::vector<std::string> fields;
    std::uint64_t line;
    bool may_be_comment;
  };

  /// The node that a row names in the field `column`.
  std::optional<std::size_t> node_in(const Row& row, std::size_t column) const {
    if (column >= row.fields.size()) return std::nullopt;
    const std::string& name = row.fields[column];
    auto found = nodes_.find(name);
    // Our own CSV puts a quote before a name that a spreadsheet would take for a formula.
    if (found == nodes_.end() && name.starts_with('\'')) found = nodes_.find(name.substr(1));
    return found == nodes_.end() ? std::nullopt : std::optional(found->second);
  }

  bool names_any_node(std::size_t column) const {
    return std::ranges::any_of(rows_,
                               [&](const Row& row) { return node_in(row, column).has_value(); });
  }

  /// A table may have both an id and a name, of which the edges use either.
  void choose_id_column(std::size_t likeliest, const std::vector<std::string>& titles) {
    id_column_ = likeliest;
    if (names_any_node(likeliest)) return;
    for (std::size_t i = 0; i < header_.size(); ++i) {
      if ((i == 0 || std::ranges::count(titles, lower_case(header_[i])) > 0) && names_any_node(i)) {
        id_column_ = i;
        return;
      }
    }
  }

  /// The ids are in the first column. The first row is a header unless it starts with a node or a
  /// number. Without a header, the second column is the label.
  void find_unnamed_header() {
    const auto first = std::ranges::find(rows_, false, &Row::may_be_comment);
    if (first != rows_.end() && first->fields.size() > 1 && !node_in(*first, 0) &&
        !parse_number(first->fields[0])) {
      file_.warnings.push_back(source_.warning(
          first->line,
          fmt::format("this row is read as a header, since the graph has no node {}; a "
                      "header whose first column is \"id\" leaves no doubt",
                      cited(first->fields[0]))));
      header_ = first->fields;
      rows_.erase(first);
      return;
    }
    header_ = {"id", "label"};
    for (const Row& row : rows_) header_.resize(std::max(header_.size(), row.fields.size()));
  }

  void place_rows() {
    std::vector<std::uint64_t> listed_on(file_.names.size());
    Tally comments;
    Tally isolated;
    for (Row& row : rows_) {
      std::optional<std::size_t> node = node_in(row, id_column_);
      if (!node && row.may_be_comment) {
        const std::string& start = row.fields[0];
        if (row.fields.size() <= header_.size() && start.size() > 1 && !is_blank(start[1]))
          comments.add(row.line, start);
        continue;
      }
      if (row.fields.size() > header_.size()) {
        source_.refuse(
            row.line,
            fmt::format("{} fields, but the header has {}; quote a value that holds the delimiter",
                        row.fields.size(), header_.size()));
      }
      if (id_column_ >= row.fields.size() || row.fields[id_column_].empty())
        source_.refuse(row.line, "the node's id is empty");
      if (!node) {
        node = nodes_[row.fields[id_column_]] = file_.names.size();
        file_.names.push_back(row.fields[id_column_]);
        listed_on.push_back(0);
        isolated.add(row.line, row.fields[id_column_]);
      }
      if (const std::uint64_t earlier = std::exchange(listed_on[*node], row.line); earlier > 0)
        source_.refuse(row.line, fmt::format("node {} is already listed on line {}",
                                             cited(row.fields[id_column_]), earlier));
      for (std::size_t i = 0; i < row.fields.size(); ++i) {
        if (i == id_column_ || row.fields[i].empty()) continue;
        columns_[i].values.resize(file_.names.size());
        columns_[i].values[*node] = std::move(row.fields[i]);
      }
    }
    isolated.warn(source_, "is in no edge, and is added as an isolated node", file_.warnings);
    comments.warn(source_, "is in no edge, and is taken for a comment; quote it if it is a node",
                  file_.warnings);
    file_.edges.nodes = file_.names.size();
    if (file_.edges.nodes == 0)
      source_.refuse("neither this file nor that of the edges has any node");
    for (NodeAttribute& attribute : file_.attributes) attribute.values.resize(file_.edges.nodes);
  }

  /// The table's values replace those that the graph's own file has for the same attribute.
  void add_column(NodeAttribute& column, char delimiter) {
    column.values.resize(file_.names.size());
    if (column.name != "label") infer_column_type(column, delimiter);
    const auto earlier = std::ranges::find(file_.attributes, column.name, &NodeAttribute::name);
    if (earlier == file_.attributes.end()) return file_.attributes.push_back(std::move(column));
    earlier->type = common_type(earlier->type, column.type);
    for (std::size_t node = 0; node < column.values.size(); ++node) {
      if (!column.values[node].empty()) earlier->values[node] = std::move(column.values[node]);
    }
  }

  Source& source_;
  GraphFile& file_;
  std::unordered_map<std::string, std::size_t> nodes_;
  std::vector<std::string> header_;
  std::vector<Row> rows_;
  std::size_t id_column_ = 0;
  std::vector<NodeAttribute> columns_;
};

}  // namespace

void add_node_table(Source& source, GraphFile& file) { NodeTableReader(source, file).read(); }

}  // namespace gpuassay::graph
