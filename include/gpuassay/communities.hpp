// Finds the tightly knit parts of a graph. Each function waits for the device, and gives the same
// answer in every run on the same device.
#pragma once

#include <functional>

#include "gpuassay/graph.hpp"

namespace gpuassay {

enum class CommunityMethod {
  /// Moves nodes between communities to raise the modularity, merges each community into one node,
  /// and repeats (Blondel, Guillaume, Lambiotte and Lefebvre, 2008).
  louvain,
  /// Each node takes the label that weighs most among its neighbours. This is faster, but on a
  /// graph with no clear groups one label may spread everywhere.
  label_propagation,
};

struct CommunityOptions {
  CommunityMethod method = CommunityMethod::louvain;
  /// Above 1 this favours smaller communities, and below 1 larger ones. Label propagation uses it
  /// only to work out the modularity.
  double resolution = 1;
  std::uint32_t seed = 1;
  /// Called now and then with the number of rounds so far.
  std::function<void(std::size_t rounds)> on_progress{};
};

struct Communities {
  /// The community of each node, numbered as Components::labels are.
  Buffer<std::uint32_t> labels;
  std::size_t count = 0;
  /// As NetworkX defines it, for a directed or an undirected graph.
  double modularity = 0;
};

/// A weight is the strength of a tie. Throws invalid_argument for a negative weight.
Communities communities(const Graph& graph, const CommunityOptions& options = {});

struct Triangles {
  /// How many triangles each node is a corner of. The direction of arcs is ignored.
  Buffer<std::uint32_t> counts;
  /// The share of a node's possible triangles that exist. In a directed graph each choice of arcs
  /// counts, as in NetworkX.
  Buffer<float> clustering;
  /// The number of triangles in the graph.
  std::uint64_t total = 0;
};

/// Weights and self-loops are ignored.
Triangles triangles(const Graph& graph);

/// For each node, the largest k such that the node is in a subgraph whose degrees are all at least
/// k. In a directed graph a degree counts the arcs in and out. Weights and self-loops are ignored.
Buffer<std::uint32_t> core_numbers(const Graph& graph);

}  // namespace gpuassay
