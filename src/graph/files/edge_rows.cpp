#include "graph/files/edge_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gpuassay::graph {
namespace {

class EdgeRowParser {
 public:
  EdgeRowParser(ListBlock& block, Lines& lines, const EdgeFormat& format,
                const ReadOptions& options)
      : block_(block),
        lines_(lines),
        format_(format),
        dialect_(format.dialect),
        options_(options),
        fields_(dialect_.delimiter, lines.has_comments) {}

  const NameTable::Batch& parse(bool at_top) {
    const auto on_comment = [&](std::string_view comment) {
      if (may_be_row(comment, at_top)) block_.doubtful_comments.add(lines_.number, comment);
    };
    for (std::string_view line; lines_.next(line, on_comment); at_top = false) {
      if (format_.rows == EdgeFormat::Rows::adjacency) {
        take_neighbours(line);
      } else {
        take_edge(line);
      }
    }
    return names_;
  }

 private:
  bool by_blanks() const { return dialect_.delimiter == ' '; }

  /// Whether a comment has the shape of a row, as "#rust,#wasm" has. `at_top` is set above all rows
  /// and headers, where the usual comments are.
  bool may_be_row(std::string_view comment, bool at_top) const {
    const std::size_t start = comment.find_first_not_of("#%");
    const bool is_set_apart = start == std::string_view::npos || is_blank(comment[start]);
    if (is_set_apart && (at_top || by_blanks())) return false;
    if (at_top && (format_.preamble.is_konect || format_.preamble.is_adjacency_list)) return false;
    if (format_.rows == EdgeFormat::Rows::adjacency) return true;
    if (format_.rows == EdgeFormat::Rows::with_dictionary) format_.take_dictionary(comment);
    try {
      Fields fields(dialect_.delimiter);
      const std::vector<std::string_view>& row = fields.split(comment);
      if (row.size() < dialect_.min_fields || row.size() > dialect_.max_fields) return false;
      const std::string_view first = trimmed(row[0].substr(std::min(start, row[0].size())));
      if (row.size() >= 2 && format_.names_both_ends(first, row[1])) return false;
      return !has_weight_field(row) || Decimals().parse(row[dialect_.columns[2]], 1).has_value();
    } catch (const Fault&) {
      return false;
    }
  }

  bool has_weight_field(const std::vector<std::string_view>& row) const {
    return dialect_.columns.size() > 2 && dialect_.columns[2] < row.size();
  }

  std::uint32_t node(std::string_view name) {
    if (name.empty()) throw Fault("a node's name is empty; see " + option("columns"));
    if (by_blanks() && !options_.delimiter && (name.back() == ',' || name.back() == ';')) {
      throw Fault(fmt::format("{} ends in a delimiter that other lines do not use; see {}",
                              cited(name), option("delimiter")));
    }
    return names_.token(name);
  }

  float weight(std::string_view text, std::optional<double> value) const {
    if (value) return to_weight(*value, text, options_.allow_negative_weights);
    throw Fault(fmt::format("the weight {} is not a number; see {}, {}, {} for a header, and {}",
                            cited(text), option("unweighted"), option("decimal_mark"),
                            option("skip"), option("adjacency_list")));
  }

  void take_edge(std::string_view line) {
    const std::string_view dictionary =
        format_.rows == EdgeFormat::Rows::with_dictionary ? format_.take_dictionary(line) : "";
    const std::vector<std::string_view>& row = fields_.split(line);
    if (row.empty()) return;
    if (!options_.no_header && format_.repeats_header(row))
      return block_.repeated_headers.add(lines_.number, trimmed(line));
    dialect_.require_width(row.size(), format_.schema);
    const std::vector<std::size_t>& columns = dialect_.columns;
    if (!fields_.comment().empty() && !by_blanks() &&
        std::max(columns[0], columns[1]) + 1 == row.size())
      block_.doubtful_comments.add(lines_.number, trimmed(fields_.comment()));
    EdgeList& edges = block_.edges;
    edges.sources.push_back(node(row[columns[0]]));
    edges.targets.push_back(node(row[columns[1]]));
    if (const std::optional<std::size_t> field = format_.type_field) {
      const std::string type = *field < row.size() ? lower_case(row[*field]) : "";
      block_.both_ways.push_back(type == "undirected" || type == "mutual" ||
                                 (type != "directed" && format_.preamble.undirected));
    }
    if (!format_.weighted) return;
    if (has_weight_field(row)) {
      const std::string_view text = row[columns[2]];
      edges.weights.push_back(weight(text, block_.decimals.parse(text, lines_.number)));
    } else {
      const auto text =
          dictionary.empty() ? std::nullopt : dictionary_value(dictionary, format_.weight_key);
      edges.weights.push_back(text ? weight(*text, parse_number(*text)) : 1);
    }
  }

  void take_neighbours(std::string_view line) {
    line = trimmed(line);
    if (line.ends_with('}') && line.find('{') != std::string_view::npos) {
      throw Fault(
          "this is a multiline adjacency list, which cannot be read; save the graph with "
          "NetworkX's write_adjlist, write_edgelist or write_graphml");
    }
    // A colon may set the node apart, as in "1: 2 3".
    std::optional<std::uint32_t> source;
    const std::size_t end = std::min(line.find_first_of(" \t,;\""), line.size());
    if (end > 1 && line[end - 1] == ':') {
      source = node(line.substr(0, end - 1));
      line.remove_prefix(end);
    }
    const std::size_t edges_before = block_.edges.sources.size();
    for (const std::string_view name : fields_.split(line)) {
      if (!source) {
        source = node(name);
      } else if (!name.empty()) {
        block_.edges.sources.push_back(*source);
        block_.edges.targets.push_back(node(name));
      }
    }
    if (source && block_.edges.sources.size() == edges_before) block_.lone_nodes.push_back(*source);
    if (const std::string_view comment = fields_.comment();
        !comment.empty() && (!by_blanks() || may_be_row(comment, false)))
      block_.doubtful_comments.add(lines_.number, comment);
  }

  ListBlock& block_;
  Lines& lines_;
  const EdgeFormat& format_;
  const Dialect& dialect_;
  const ReadOptions& options_;
  Fields fields_;
  NameTable::Batch names_;
};

}  // namespace

void parse_edge_rows(ListBlock& block, Lines& lines, std::size_t index, const EdgeFormat& format,
                     const ReadOptions& options, NameTable& table) {
  block.reserve_for(lines, format.weighted);
  block.decimals = Decimals(options.decimal_mark);
  EdgeRowParser parser(block, lines, format, options);
  table.add(parser.parse(index == 0 && format.dialect.header.empty()), index, block.tokens());
}

}  // namespace gpuassay::graph
