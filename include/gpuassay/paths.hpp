// Shortest paths, and the scores that follow from them. Here a weight is a length. The answers are
// NetworkX's. Each function waits for the device.
#pragma once

#include <functional>
#include <optional>

#include "gpuassay/graph.hpp"

namespace gpuassay {

/// Stands where there is no node.
inline constexpr std::uint32_t no_node = 0xffffffff;

struct DistanceOptions {
  /// Counts arcs and ignores their weights, with a breadth-first search.
  bool unweighted = false;
  /// Called now and then with the number of rounds so far.
  std::function<void(std::size_t rounds)> on_progress{};
};

struct Distances {
  /// Infinite for a node that cannot be reached. Lengths are added as floats, so whole numbers are
  /// exact up to 2^24.
  Buffer<float> distances;
  /// The node before each node on a shortest path. Where several paths tie, the choice can differ
  /// from run to run. It is no_node for the source, and for a node that cannot be reached.
  Buffer<std::uint32_t> predecessors;
  /// Set if the source reaches a cycle of negative length, and then both buffers are empty. In an
  /// undirected graph, one negative edge is such a cycle.
  bool negative_cycle = false;
};

/// Follows arcs in their direction from `source`. Weights may be negative.
Distances distances(const Graph& graph, std::size_t source, const DistanceOptions& options = {});

struct PathOptions {
  /// If set, a path's length is the sum of its weights, which must all be positive. Otherwise it is
  /// the number of its arcs, which is NetworkX's default.
  bool weighted = false;
  /// Called now and then with the share of the work that is done.
  std::function<void(double share)> on_progress{};
};

/// The share of the other nodes that reach a node, divided by their mean distance to it.
Buffer<float> closeness(const Graph& graph, const PathOptions& options = {});

/// The sum of 1 / distance over the other nodes that reach a node.
Buffer<float> harmonic_centrality(const Graph& graph, const PathOptions& options = {});

struct BetweennessOptions {
  /// If set, the scores are estimated from this many sources, chosen at random.
  std::optional<std::size_t> samples{};
  std::uint32_t seed = 1;
  PathOptions paths{};
};

/// The share of the shortest paths between two other nodes that pass through a node, averaged over
/// all such pairs.
Buffer<float> betweenness(const Graph& graph, const BetweennessOptions& options = {});

/// The share of the shortest paths between two nodes that use an edge, averaged over all pairs.
EdgeValues edge_betweenness(const Graph& graph, const BetweennessOptions& options = {});

/// The edges and weights of a minimum spanning forest, which joins the nodes of each component with
/// the least total length. The direction of arcs is ignored, and weights may be negative.
EdgeValues spanning_forest(const Graph& graph);

}  // namespace gpuassay
