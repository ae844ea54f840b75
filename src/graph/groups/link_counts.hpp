// The graph as triangles and cores see it: without weights, direction or self-loops.
#pragma once

#include "graph/store.hpp"

namespace gpuassay::graph {

struct Links {
  explicit Links(Store& store);

  /// Store::ties, which still lists the self-loops. An entry is 2 where arcs go both ways.
  Adjacency ties;
  /// For each node, the number of other nodes that it is linked to, and the number of such arcs.
  Words neighbours;
  Words degrees;

  /// What `arcs_of` in link_counts.wgsl needs.
  std::vector<Argument> with_counts(std::vector<Argument> arguments) const;
};

}  // namespace gpuassay::graph
