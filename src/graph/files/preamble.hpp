// What an edge list says about itself in the comments at its top.
#pragma once

#include "graph/files/source.hpp"

namespace gpuassay::graph {

struct Preamble {
  bool undirected = false;
  /// NetworkX's write_adjlist has left its time stamp.
  bool is_adjacency_list = false;

  /// The rest is for files from KONECT, whose first line is such as "% sym unweighted". Their rows
  /// hold a source and a target, then perhaps a weight, and then perhaps a time.
  bool is_konect = false;
  /// Sources and targets are separate sets of nodes, each numbered from 1.
  bool bipartite = false;
  bool unweighted = false;
  /// An edge is listed once for each event, such as a message.
  bool counts_events = false;
  /// A row adds an edge or removes one.
  bool dynamic = false;
  std::optional<std::uint64_t> edges{};
};

Preamble preamble_of(Lines head);

}  // namespace gpuassay::graph
