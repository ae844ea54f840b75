#include "graph/files/edge_format.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "graph/files/numbers.hpp"

namespace gpuassay::graph {
namespace {

/// The first lines that are neither skipped, blank nor comments.
std::vector<std::string_view> leading_rows(Lines head, std::size_t skip) {
  while (head.number < skip && !head.rest.empty()) head.take();
  std::vector<std::string_view> rows;
  for (std::string_view line; rows.size() < 200 && head.next(line);) rows.push_back(trimmed(line));
  return rows;
}

/// The delimiter of a row that consists of two names and a dictionary.
std::optional<char> delimiter_before_dictionary(std::string_view row) {
  for (const char delimiter : {'\t', ',', ';', '|', ' '}) {
    const std::size_t end = row.find(std::string{delimiter, '{'});
    if (end == std::string_view::npos || !row.ends_with('}')) continue;
    try {
      if (Fields(delimiter).split(row.substr(0, end)).size() == 2) return delimiter;
    } catch (const Fault&) {
      return std::nullopt;
    }
  }
  return std::nullopt;
}

/// For rows whose number of fields varies. A single tab may just set a node apart from the rest.
char delimiter_of_ragged_rows(const std::vector<std::string_view>& rows, bool may_be_tab) {
  const auto any_has = [&](char delimiter, std::ptrdiff_t count) {
    return std::ranges::any_of(
        rows, [&](std::string_view row) { return std::ranges::count(row, delimiter) >= count; });
  };
  if (may_be_tab && any_has('\t', 2)) return '\t';
  if (any_has(';', 1)) return ';';
  return any_has(',', 1) ? ',' : ' ';
}

bool same_word(std::string_view a, std::string_view b) {
  return a.size() == b.size() &&
         (a == b || (!a.empty() && (a[0] | ' ') == (b[0] | ' ') && lower_case(a) == lower_case(b)));
}

}  // namespace

EdgeFormat::EdgeFormat(Source& source, const ReadOptions& options, bool as_adjacency_list,
                       std::vector<std::string>& warnings)
    : schema{.names = {{"source", "src", "from", "node1", "source_id", "fromnodeid"},
                       {"target", "dst", "to", "node2", "dest", "destination", "target_id",
                        "tonodeid"},
                       {"weight"}},
             .nodes = 2,
             .required = 2,
             .takes_options = true},
      preamble(preamble_of(source.head())) {
  source.head().has_comments = !options.no_comments;
  const std::vector<std::string_view> first = leading_rows(source.head(), options.skip);
  const bool is_chosen = !options.columns.empty();
  // What the file says about itself is turned into the options that would say the same.
  ReadOptions known = options;
  const auto lay_out = [&](char delimiter, std::vector<std::string> columns) {
    known.delimiter = options.delimiter.value_or(delimiter);
    known.no_header = true;
    known.columns = std::move(columns);
  };
  if (as_adjacency_list || (preamble.is_adjacency_list && !is_chosen)) {
    rows = Rows::adjacency;
    lay_out(delimiter_of_ragged_rows(first, true), {"1", "2"});
  } else if (const auto delimiter = delimiter_before_dictionary(first.empty() ? "" : first[0])) {
    rows = Rows::with_dictionary;
    if (options.columns.size() == 3 && options.columns[2] != "3") weight_key = options.columns[2];
    const bool swaps = is_chosen && options.columns[0] == "2";
    lay_out(*delimiter, {swaps ? "2" : "1", swaps ? "1" : "2"});
  } else if (preamble.is_konect && !is_chosen) {
    if (preamble.dynamic && !options.unweighted) {
      source.refuse(1, fmt::format("this is a dynamic network, whose rows add and remove edges; {} "
                                   "reads every edge that was ever there",
                                   option("unweighted")));
    }
    lay_out(delimiter_of_ragged_rows(first, false), {"1", "2", "3"});
    known.unweighted |= preamble.unweighted;
  }
  dialect = find_dialect(source, schema, known, warnings);
  if (preamble.is_konect && !is_chosen) dialect.min_fields = 2;
  if (rows == Rows::with_dictionary) dialect.max_fields = 2;
  if (rows == Rows::adjacency) dialect.min_fields = 1;
  weighted = rows == Rows::with_dictionary ? !options.unweighted : dialect.columns.size() > 2;
  for (std::size_t i = 0; i < dialect.header.size(); ++i) {
    if (same_word(dialect.header[i], "type") && std::ranges::count(dialect.columns, i) == 0)
      type_field = i;
  }
}

bool EdgeFormat::repeats_header(const std::vector<std::string_view>& row) const {
  const std::vector<std::string>& header = dialect.header;
  if (header.empty()) {
    return rows == Rows::table && row.size() >= 2 && same_word(row[0], "source") &&
           same_word(row[1], "target");
  }
  if (row.size() != header.size()) return false;
  const auto is_in_header = [&](std::string_view field) {
    return std::ranges::any_of(header,
                               [&](std::string_view name) { return same_word(field, name); });
  };
  if (!std::ranges::all_of(row, is_in_header)) return false;
  if (std::ranges::equal(row, header, same_word)) return true;
  if (!std::ranges::is_permutation(
          row, header, same_word, [](std::string_view field) { return field; },
          [](std::string_view name) { return name; }))
    return false;
  throw Fault(
      fmt::format("this is the header of line {} with its columns in another order; give "
                  "joined files the same order, or use {} if both lines are edges",
                  dialect.model_line, option("no_header")));
}

bool EdgeFormat::names_both_ends(std::string_view source, std::string_view target) const {
  return std::ranges::count(schema.names[0], lower_case(source)) > 0 &&
         std::ranges::count(schema.names[1], lower_case(target)) > 0;
}

std::string_view EdgeFormat::take_dictionary(std::string_view& line) const {
  const std::size_t end = line.find(std::string{dialect.delimiter, '{'});
  if (end == std::string_view::npos) return {};
  const std::string_view dictionary = line.substr(end + 1);
  line = line.substr(0, end);
  return dictionary;
}

std::optional<std::string_view> dictionary_value(std::string_view dictionary,
                                                 std::string_view key) {
  const auto unquoted = [](std::string_view text) {
    text = trimmed(text);
    // NumPy prints a number as np.float64(2.5).
    if (text.ends_with(')')) text = text.substr(0, text.size() - 1).substr(text.find('(') + 1);
    const bool is_quoted = text.size() >= 2 && (text[0] == '\'' || text[0] == '"');
    return is_quoted ? text.substr(1, text.size() - 2) : text;
  };
  std::optional<std::string_view> value;
  std::size_t depth = 0;
  std::size_t start = 1;
  bool is_wanted = false;
  char quote = '\0';
  for (std::size_t i = 0; i < dictionary.size(); ++i) {
    const char c = dictionary[i];
    if (quote != '\0') {
      if (c == '\\') ++i;
      if (c == quote) quote = '\0';
      continue;
    }
    if (depth == 1 && (c == ':' || c == ',' || c == '}')) {
      const std::string_view text = unquoted(dictionary.substr(start, i - start));
      if (is_wanted) value = text;
      is_wanted = c == ':' && text == key;
      start = i + 1;
    }
    if (c == '\'' || c == '"') quote = c;
    if (c == '{' || c == '[' || c == '(') ++depth;
    if ((c != '}' && c != ']' && c != ')') || --depth > 0) continue;
    const std::string_view rest = trimmed(dictionary.substr(i + 1));
    if (c == '}' && (rest.empty() || rest.starts_with('#'))) return value;
    break;
  }
  throw Fault(fmt::format("{} is not a Python dictionary", cited(dictionary)));
}

}  // namespace gpuassay::graph
