// Puts the blocks of an edge list together, and warns of what may have been misread.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "graph/files/edge_rows.hpp"

namespace gpuassay::graph {
namespace {

/// The two sides of a bipartite graph number their nodes separately, so the source 1 and the target
/// 1 become the nodes L1 and R1.
void separate_sides(GraphFile& file) {
  NodeNames names;
  NodeAttribute sides{"bipartite", NodeAttribute::Type::integer};
  for (std::vector<std::uint32_t>* ends : {&file.edges.sources, &file.edges.targets}) {
    const bool is_left = ends == &file.edges.sources;
    std::vector<std::uint32_t> nodes(file.names.size());
    for (const std::uint32_t end : *ends) nodes[end] = 1;
    for (std::size_t old = 0; old < nodes.size(); ++old) {
      if (std::exchange(nodes[old], static_cast<std::uint32_t>(names.size())) == 0) continue;
      names.push_back((is_left ? "L" : "R") + file.names[old]);
      sides.values.emplace_back(is_left ? "0" : "1");
    }
    for (std::uint32_t& end : *ends) end = nodes[end];
  }
  file.names = std::move(names);
  file.attributes.push_back(std::move(sides));
}

/// Whether the first edge joins two words that no other edge has, as a header's names would.
bool starts_like_a_header(const GraphFile& file) {
  const EdgeList& edges = file.edges;
  const std::array ends{edges.sources.front(), edges.targets.front()};
  if (ends[0] == ends[1] || parse_number(file.names[ends[0]]) || parse_number(file.names[ends[1]]))
    return false;
  bool has_others = false;
  for (std::size_t i = 1; i < edges.sources.size(); ++i) {
    if (edges.sources[i] == ends[0] && edges.targets[i] == ends[1]) continue;
    if (std::ranges::count(ends, edges.sources[i]) + std::ranges::count(ends, edges.targets[i]) > 0)
      return false;
    has_others = true;
  }
  return has_others;
}

/// Whether all weights could be Unix times from 1990 to 2040.
bool look_like_times(const std::vector<float>& weights) {
  return !weights.empty() && std::ranges::all_of(weights, [](float weight) {
    return weight > 6.3e8F && weight < 2.2e9F;
  });
}

/// Warns of what a table without a header leaves in doubt.
void doubt_bare_table(const Source& source, std::uint64_t line, const ReadOptions& options,
                      GraphFile& file) {
  if (!options.no_header && starts_like_a_header(file)) {
    file.warnings.push_back(source.warning(
        line, fmt::format("this row is read as an edge, but may be a header, since no other edge "
                          "has {} or {}; skip it with {}, or confirm it with {}",
                          cited(file.names[file.edges.sources[0]]),
                          cited(file.names[file.edges.targets[0]]),
                          option("skip", std::to_string(line)), option("no_header"))));
  }
  if (options.columns.empty() && look_like_times(file.edges.weights)) {
    file.warnings.push_back(source.warning(
        line,
        "the third column is read as weights, but looks like times; see " + option("unweighted")));
  }
}

}  // namespace

GraphFile read_edge_list(Source& source, const ReadOptions& options, bool as_adjacency_list) {
  GraphFile file;
  const EdgeFormat format(source, options, as_adjacency_list, file.warnings);
  const Dialect& dialect = format.dialect;
  const Preamble& preamble = format.preamble;
  NameTable table;
  auto blocks = source.parse_all<ListBlock>([&](ListBlock& block, Lines& lines, std::size_t index) {
    parse_edge_rows(block, lines, index, format, options, table);
    return block.edges.sources.size();
  });

  ListBlock all;
  std::vector<std::vector<std::uint32_t>*> tokens;
  for (ListBlock& block : blocks) {
    all.decimals.merge(block.decimals, block.lines_before);
    all.doubtful_comments.merge(block.doubtful_comments, block.lines_before);
    all.repeated_headers.merge(block.repeated_headers, block.lines_before);
    all.both_ways.insert(all.both_ways.end(), block.both_ways.begin(), block.both_ways.end());
    std::ranges::copy(block.tokens(), std::back_inserter(tokens));
  }
  all.decimals.require_certain(source, dialect.delimiter);
  all.repeated_headers.warn(source, "is passed over as a header", file.warnings);
  const std::string about_comments = fmt::format("{} reads # and % as text", option("no_comments"));
  all.doubtful_comments.warn(source, "is taken for a comment; " + about_comments, file.warnings);
  for (std::size_t end = 0; end < 2 && !dialect.header.empty() && options.columns.empty(); ++end) {
    if (const std::string& name = dialect.header[dialect.columns[end]]; table.has_word(name)) {
      file.warnings.push_back(source.warning(
          dialect.model_line, fmt::format("this row is read as a header, but {} is also a node; {} "
                                          "reads the row as an edge",
                                          cited(name), option("no_header"))));
      break;
    }
  }

  file.names = table.finish(tokens);
  if (file.names.size() == 0 && !options.nodes) {
    source.refuse(dialect.model_line,
                  "the file is empty except for its header and any comments; " + about_comments);
  }
  file.edges = joined(blocks);
  const std::size_t count = file.edges.sources.size();
  if (const std::uint64_t declared = preamble.edges.value_or(count); declared != count) {
    file.warnings.push_back(source.warning(
        2, fmt::format("this line declares {} edges, and the file holds {}", declared, count)));
  }
  if (format.rows == EdgeFormat::Rows::table && dialect.header.empty() && !preamble.is_konect &&
      count > 0)
    doubt_bare_table(source, dialect.model_line, options, file);
  if (preamble.bipartite && format.rows == EdgeFormat::Rows::table) separate_sides(file);
  file.edges.nodes = file.names.size();
  file.edges.undirected = preamble.undirected;
  if (preamble.counts_events && !options.unweighted) file.edges.repeats = Repeats::add;
  settle_direction(file.edges, all.both_ways, options);
  return file;
}

}  // namespace gpuassay::graph
