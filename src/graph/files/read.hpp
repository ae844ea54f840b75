// Readers for the formats of a graph file.
#pragma once

#include "graph/files/numbers.hpp"

namespace gpuassay::graph {

/// A matrix that need not be square. `edges.nodes` is its number of rows.
struct MatrixFile : GraphFile {
  std::size_t columns = 0;
};

// These three functions are the readers of graph_file.hpp, but open their files through `files`.
// Their errors and warnings name options with the markers of base/options.hpp.

/// Like read_graph, but the matrix need not be square unless `as_graph` is set.
MatrixFile read_matrix(const base::Files& files, const std::filesystem::path& path,
                       const ReadOptions& options, bool as_graph);
std::vector<float> read_personalization(const base::Files& files, const std::filesystem::path& path,
                                        const NodeNames& names);
std::vector<float> read_positions(const base::Files& files, const std::filesystem::path& path,
                                  const NodeNames& names, unsigned dimensions);

enum class FileFormat { edge_list, adjacency_list, matrix_market, xml, gml, pajek };

/// Tells the format from the file's first bytes, or else from its name. Throws invalid_argument
/// for a format that is known, but that cannot be read.
FileFormat format_of(Source& source, const std::filesystem::path& path, const ReadOptions& options);

bool is_matrix_market(Lines head);
MatrixFile read_matrix_market(Source& source, const ReadOptions& options, bool as_graph);
GraphFile read_edge_list(Source& source, const ReadOptions& options, bool as_adjacency_list);
/// Reads GraphML or GEXF.
GraphFile read_xml_graph(Source& source, const ReadOptions& options);
GraphFile read_gml(Source& source, const ReadOptions& options);
GraphFile read_pajek(Source& source, const ReadOptions& options);

/// Adds the attributes and the further nodes of a node table to `file`.
void add_node_table(Source& source, GraphFile& file);

/// Sets `edges.undirected`, unless the options overrule the file. `both_ways` says of each edge
/// whether the file calls it undirected. If the edges differ in that, the graph is directed, and
/// each undirected edge becomes two arcs.
void settle_direction(EdgeList& edges, const std::vector<bool>& both_ways,
                      const ReadOptions& options);

/// The edges parsed from one block of a Source.
struct EdgeBlock {
  EdgeList edges{};
  Decimals decimals{};
  std::uint64_t lines_before = 0;

  void reserve_for(const Lines& lines, bool weighted);
};

/// Empties the edges of `blocks` into one list. Weights that are all 1 are left out.
EdgeList joined(const std::vector<EdgeList*>& blocks);

template <std::derived_from<EdgeBlock> Block>
EdgeList joined(std::deque<Block>& blocks) {
  std::vector<EdgeList*> lists;
  for (Block& block : blocks) lists.push_back(&block.edges);
  return joined(lists);
}

}  // namespace gpuassay::graph
