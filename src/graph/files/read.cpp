#include "graph/files/read.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay {
namespace graph {
namespace {

template <class T>
void join(const std::vector<EdgeList*>& blocks, std::vector<T> EdgeList::* array, EdgeList& all) {
  std::size_t count = 0;
  for (const EdgeList* block : blocks) count += (block->*array).size();
  (all.*array).reserve(count);
  for (EdgeList* block : blocks) {
    const std::vector<T> part = std::move(block->*array);
    (all.*array).insert((all.*array).end(), part.begin(), part.end());
  }
}

/// Names an option both as a field and as the command's flag, as graph_file.hpp promises.
std::string as_read_option(const std::string& name, const std::string& value) {
  return "ReadOptions::" + base::as_field(name, value) + " (" + base::as_flag(name, value) + ")";
}

MatrixFile read_any_format(Source& source, FileFormat format, const ReadOptions& options,
                           bool as_graph) {
  switch (format) {
    case FileFormat::matrix_market: return read_matrix_market(source, options, as_graph);
    case FileFormat::xml: return {read_xml_graph(source, options)};
    case FileFormat::gml: return {read_gml(source, options)};
    case FileFormat::pajek: return {read_pajek(source, options)};
    default: return {read_edge_list(source, options, format == FileFormat::adjacency_list)};
  }
}

}  // namespace

void EdgeBlock::reserve_for(const Lines& lines, bool weighted) {
  const auto max_lines = static_cast<std::size_t>(std::ranges::count(lines.rest, lines.ending)) + 1;
  edges.sources.reserve(max_lines);
  edges.targets.reserve(max_lines);
  if (weighted) edges.weights.reserve(max_lines);
}

EdgeList joined(const std::vector<EdgeList*>& blocks) {
  const bool weighted = std::ranges::any_of(blocks, [](const EdgeList* block) {
    return std::ranges::any_of(block->weights, [](float weight) { return weight != 1; });
  });
  EdgeList all;
  base::parallel_for(weighted ? 3 : 2, [&](std::size_t array) {
    if (array == 2) return join(blocks, &EdgeList::weights, all);
    join(blocks, array == 0 ? &EdgeList::sources : &EdgeList::targets, all);
  });
  return all;
}

void settle_direction(EdgeList& edges, const std::vector<bool>& both_ways,
                      const ReadOptions& options) {
  const auto count = static_cast<std::size_t>(std::count(both_ways.begin(), both_ways.end(), true));
  if (!both_ways.empty()) edges.undirected = count == both_ways.size();
  edges.undirected = options.undirected || (edges.undirected && !options.directed);
  if (edges.undirected || options.directed || count == 0) return;
  EdgeList arcs{.nodes = edges.nodes, .repeats = edges.repeats};
  for (std::size_t i = 0; i < both_ways.size(); ++i) {
    const auto add = [&](std::uint32_t from, std::uint32_t to) {
      arcs.sources.push_back(from);
      arcs.targets.push_back(to);
      if (!edges.weights.empty()) arcs.weights.push_back(edges.weights[i]);
    };
    add(edges.sources[i], edges.targets[i]);
    if (both_ways[i] && edges.sources[i] != edges.targets[i])
      add(edges.targets[i], edges.sources[i]);
  }
  edges = std::move(arcs);
}

MatrixFile read_matrix(const base::Files& files, const std::filesystem::path& path,
                       const ReadOptions& options, bool as_graph) {
  if (options.columns.size() == 1 || options.columns.size() > 3)
    throw Error(ErrorCode::invalid_argument,
                option("columns") +
                    " must name 2 or 3 columns: the source, the target and perhaps the weight");
  if (options.directed && options.undirected) {
    throw Error(ErrorCode::invalid_argument,
                option("directed") + " and " + option("undirected") + " exclude each other");
  }
  if (path == "-" && options.nodes == path)
    throw Error(ErrorCode::invalid_argument,
                "the edges and the nodes cannot both be standard input");
  Source source(files.open_or_standard_input(path), options.on_progress);
  // A missing node table is noticed before a large graph has been read.
  std::optional<Source> table;
  if (options.nodes) table.emplace(files.open_or_standard_input(*options.nodes));
  const FileFormat format = format_of(source, path, options);
  MatrixFile file = read_any_format(source, format, options, as_graph);
  if (table) add_node_table(*table, file);
  if (as_graph || format != FileFormat::matrix_market) file.columns = file.edges.nodes;
  file.edges.repeats = options.repeated.value_or(file.edges.repeats);
  return file;
}

}  // namespace graph

GraphFile read_graph(const std::filesystem::path& path, const ReadOptions& options) {
  GraphFile file = base::naming_options(
      graph::as_read_option, [&] { return graph::read_matrix({}, path, options, true); });
  for (std::string& warning : file.warnings)
    warning = base::with_options_named(warning, graph::as_read_option);
  return file;
}

std::vector<float> read_personalization(const std::filesystem::path& path, const NodeNames& names) {
  return base::naming_options(graph::as_read_option,
                              [&] { return graph::read_personalization({}, path, names); });
}

std::vector<float> read_positions(const std::filesystem::path& path, const NodeNames& names,
                                  unsigned dimensions) {
  return base::naming_options(graph::as_read_option,
                              [&] { return graph::read_positions({}, path, names, dimensions); });
}

}  // namespace gpuassay
