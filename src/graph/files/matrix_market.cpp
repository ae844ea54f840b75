#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>

#include "base/sizes.hpp"
#include "graph/files/fields.hpp"
#include "graph/files/read.hpp"

namespace gpuassay::graph {
namespace {

/// The limit on the number of rows, of columns and of entries.
constexpr std::uint64_t max_matrix_count = 1U << 30;

enum class Symmetry { general, symmetric, skew };

struct Header {
  bool dense = false;
  bool pattern = false;
  Symmetry symmetry = Symmetry::general;
  std::uint64_t rows = 0;
  std::uint64_t columns = 0;
  std::uint64_t entries = 0;
  std::uint64_t size_line = 0;
};

std::string_view take_word(std::string_view& line) {
  const char* at = line.data();
  const char* const end = at + line.size();
  while (at != end && is_blank(*at)) ++at;
  const char* const start = at;
  while (at != end && !is_blank(*at)) ++at;
  line = {at, end};
  return {start, at};
}

std::uint64_t take_integer(std::string_view& line, std::string_view what, std::uint64_t min_value,
                           std::uint64_t max_value) {
  const std::string_view word = take_word(line);
  std::uint64_t value = 0;
  const auto [end, error] = fast_float::from_chars(word.data(), word.data() + word.size(), value);
  if (word.empty()) throw Fault(fmt::format("the {} is missing", what));
  if (end != word.data() + word.size())
    throw Fault(fmt::format("the {} {} is not a whole number", what, cited(word)));
  if (error != std::errc{} || value < min_value || value > max_value)
    throw Fault(fmt::format("the {} {:.30} is out of range: it must be from {} to {}", what, word,
                            min_value, max_value));
  return value;
}

void require_end(std::string_view rest) {
  if (rest = trimmed(rest); !rest.empty() && rest.front() != '%')
    throw Fault(fmt::format("the line ends with extra text, {}, that the banner does not allow",
                            cited(rest)));
}

std::string_view banner_of(Lines& head) {
  std::string_view line;
  while (line.empty() && !head.rest.empty()) line = trimmed(head.take());
  return line;
}

Header read_header(Source& source, bool as_graph) {
  Lines& head = source.head();
  const std::string banner = lower_case(banner_of(head));
  std::string_view words = std::string_view(banner).substr(banner.find("market") + 6);
  const auto choice = [&](const std::vector<std::string_view>& known) {
    const std::string_view word = take_word(words);
    if (word == "complex" || word == "hermitian")
      throw Fault("the matrix is complex, and only real matrices can be read");
    if (std::ranges::count(known, word) == 0)
      throw Fault(fmt::format("the banner has {} where it needs one of: {}", cited(word),
                              fmt::join(known, ", ")));
    return std::ranges::find(known, word) - known.begin();
  };
  choice({"matrix"});
  Header header{.dense = choice({"coordinate", "array"}) == 1};
  header.pattern = choice({"real", "integer", "double", "pattern", "unsigned-integer"}) == 3;
  header.symmetry = static_cast<Symmetry>(choice({"general", "symmetric", "skew-symmetric"}));
  if (header.dense && header.pattern)
    throw Fault("the banner says both array and pattern, but an array must list values");

  std::string_view line;
  while (!head.next(line)) {
    if (!source.refill_head()) throw Fault("the file ends before the size of the matrix");
  }
  header.size_line = head.number;
  const std::uint64_t rows = header.rows =
      take_integer(line, "number of rows", 0, max_matrix_count);
  header.columns = take_integer(line, "number of columns", 0, max_matrix_count);
  if (rows != header.columns && (as_graph || header.symmetry != Symmetry::general)) {
    throw Fault(fmt::format("the matrix is rectangular ({} by {}), and {} must be square", rows,
                            header.columns, as_graph ? "a graph's matrix" : "a symmetric matrix"));
  }
  const std::uint64_t triangle =
      header.symmetry == Symmetry::skew ? rows * (rows - 1) / 2 : rows * (rows + 1) / 2;
  header.entries = header.symmetry == Symmetry::general ? rows * header.columns : triangle;
  if (!header.dense) header.entries = take_integer(line, "number of entries", 0, max_matrix_count);
  require_end(line);
  return header;
}

std::size_t parse_block(EdgeBlock& block, Lines& lines, const Header& header,
                        const ReadOptions& options) {
  EdgeList& edges = block.edges;
  const bool skew = header.symmetry == Symmetry::skew;
  const bool any_sign = options.allow_negative_weights || options.unweighted;
  const bool keeps_values = header.dense || !(options.unweighted || (header.pattern && !skew));
  if (!header.dense) block.reserve_for(lines, keeps_values);
  for (std::string_view line; lines.next(line);) {
    if (!header.dense) {
      edges.sources.push_back(
          static_cast<std::uint32_t>(take_integer(line, "row index", 1, header.rows) - 1));
      edges.targets.push_back(
          static_cast<std::uint32_t>(take_integer(line, "column index", 1, header.columns) - 1));
    }
    const std::string_view text = header.pattern ? "1" : take_word(line);
    const std::optional<double> value = header.pattern ? 1 : parse_number(text);
    if (!value)
      throw Fault(text.empty() ? "the value is missing"
                               : fmt::format("the value {} is not a number", cited(text)));
    if (skew && *value != 0 && !any_sign)
      throw Fault(
          "the matrix is skew-symmetric, so one of this entry's two weights is negative; see " +
          option("unweighted"));
    if (keeps_values) edges.weights.push_back(to_weight(*value, text, any_sign));
    require_end(line);
  }
  return std::max(edges.sources.size(), edges.weights.size());
}

/// Turns the values of a dense ("array") matrix into edges. The file lists the values column by
/// column, and lists only the lower triangle if the matrix is symmetric.
void place_values(std::deque<EdgeBlock>& blocks, const Header& header, bool unweighted) {
  const auto top_of = [&](std::uint32_t column) -> std::uint32_t {
    return header.symmetry == Symmetry::general
               ? 0
               : column + (header.symmetry == Symmetry::skew ? 1 : 0);
  };
  std::uint32_t column = 0;
  std::uint32_t row = top_of(0);
  for (EdgeBlock& block : blocks) {
    for (const float value : std::exchange(block.edges.weights, {})) {
      if (value != 0) {
        block.edges.sources.push_back(row);
        block.edges.targets.push_back(column);
        if (!unweighted) block.edges.weights.push_back(value);
      }
      if (++row == header.rows) row = top_of(++column);
    }
  }
}

void add_negated_mirror(EdgeList& edges) {
  const std::size_t count = edges.sources.size();
  edges.weights.resize(count, 1);
  for (std::size_t i = 0; i < count; ++i) {
    if (edges.sources[i] == edges.targets[i]) continue;
    edges.sources.push_back(edges.targets[i]);
    edges.targets.push_back(edges.sources[i]);
    edges.weights.push_back(-edges.weights[i]);
  }
}

}  // namespace

bool is_matrix_market(Lines head) {
  const std::string_view banner = banner_of(head);
  return banner.starts_with('%') &&
         lower_case(banner.substr(std::min(banner.find_first_not_of("% "), banner.size()), 12)) ==
             "matrixmarket";
}

MatrixFile read_matrix_market(Source& source, const ReadOptions& options, bool as_graph) {
  Header header;
  try {
    header = read_header(source, as_graph);
  } catch (const Fault& fault) {
    source.refuse(source.head().number, fault.what());
  }
  source.expect_edges(header.dense ? 0 : header.entries);
  std::atomic<std::uint64_t> found = 0;
  const auto refuse_count = [&](const std::string& held) {
    source.refuse(
        header.size_line,
        fmt::format("this line declares {} entries, and the file holds {}", header.entries, held));
  };
  auto blocks =
      source.parse_all<EdgeBlock>([&](EdgeBlock& block, Lines& lines, std::size_t /*index*/) {
        if (found > header.entries) refuse_count("more");
        const std::size_t count = parse_block(block, lines, header, options);
        found += count;
        return count;
      });
  if (found != header.entries) refuse_count(std::to_string(found));
  if (header.dense) place_values(blocks, header, options.unweighted);

  MatrixFile file{{joined(blocks), NodeNames(base::host_size(header.rows))},
                  base::host_size(header.columns)};
  EdgeList& edges = file.edges;
  edges.nodes = file.names.size();
  const bool negates =
      header.symmetry == Symmetry::skew && !options.unweighted && !options.undirected;
  if (negates) add_negated_mirror(edges);
  edges.undirected =
      !negates && !options.directed && (header.symmetry != Symmetry::general || options.undirected);
  // Read as undirected, a general matrix may list each edge in both directions.
  const bool listed_twice = options.undirected && header.symmetry == Symmetry::general;
  edges.repeats = options.unweighted || listed_twice ? Repeats::keep_last : Repeats::add;
  return file;
}

}  // namespace gpuassay::graph
