// A graph's file, together with everything else in a request that refers to its nodes.
#pragma once

#include "workflow/graph.hpp"

namespace gpuassay::workflow {

struct GraphInput {
  GraphFile file;
  GraphSettings settings;
  /// The saved coordinates, node after node. They are NaN for a node that has none.
  std::vector<float> positions{};

  /// Finds the request's source, and reads its files of weights and positions.
  void read_node_settings(const GraphRequest& request);

  /// Drops the nodes of the other components from all of the above, and returns the graph that is
  /// left. `whole` is the graph of `file`.
  Graph keep_largest_component(const GraphRequest& request, const Graph& whole);

  /// Throws invalid_argument if a node lacks a saved position.
  void require_all_positions(const GraphRequest& request) const;
};

}  // namespace gpuassay::workflow
