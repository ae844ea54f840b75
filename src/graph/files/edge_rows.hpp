// Parses one block of an edge list or an adjacency list.
#pragma once

#include "graph/files/edge_format.hpp"
#include "graph/files/name_table.hpp"
#include "graph/files/read.hpp"
#include "graph/files/tally.hpp"

namespace gpuassay::graph {

struct ListBlock : EdgeBlock {
  /// The lists that hold tokens of the NameTable.
  std::vector<std::vector<std::uint32_t>*> tokens() {
    return {&edges.sources, &edges.targets, &lone_nodes};
  }

  /// The nodes of an adjacency list that have no neighbours on their row.
  std::vector<std::uint32_t> lone_nodes;
  /// Whether each edge is undirected, if the file has a column for that.
  std::vector<bool> both_ways;
  /// Comments that might have been meant as rows, or as part of a name.
  Tally doubtful_comments;
  Tally repeated_headers;
};

/// Fills `block` from `lines`, which are the file's block number `index`. Throws a Fault.
void parse_edge_rows(ListBlock& block, Lines& lines, std::size_t index, const EdgeFormat& format,
                     const ReadOptions& options, NameTable& table);

}  // namespace gpuassay::graph
