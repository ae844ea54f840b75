// Readers for the two formats of a graph file: Matrix Market and edge lists.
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

bool is_matrix_market(Lines head);
MatrixFile read_matrix_market(Source& source, const ReadOptions& options, bool as_graph);
GraphFile read_edge_list(Source& source, const ReadOptions& options);

/// The edges parsed from one block of a Source.
struct EdgeBlock {
  EdgeList edges{};
  Decimals decimals{};
  std::uint64_t lines_before = 0;

  void reserve_for(const Lines& lines, bool weighted);
};

/// Empties `blocks` into one list. Weights that are all 1 are left out.
EdgeList joined(std::deque<EdgeBlock>& blocks);

}  // namespace gpuassay::graph
