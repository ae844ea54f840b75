// A graph on the device. It is uploaded once, and serves every algorithm. An arc is a link in one
// direction: a directed edge is one arc, and an undirected edge is two.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "gpuassay/context.hpp"

namespace gpuassay {

namespace graph {
class Store;
}

/// What becomes of an edge that is listed more than once.
enum class Repeats { keep_last, add };

struct EdgeList {
  /// The number of nodes. Nodes are numbered from 0.
  std::size_t nodes = 0;
  std::vector<std::uint32_t> sources{};
  std::vector<std::uint32_t> targets{};
  /// One finite weight for each edge. If this is empty, every edge has weight 1.
  std::vector<float> weights{};
  /// If set, each edge is an arc in both directions, except that a self-loop is one arc.
  bool undirected = false;
  Repeats repeats = Repeats::keep_last;
};

/// Copies of a Graph share the same data. Calls may come from several threads.
class Graph {
 public:
  /// Sorts the edges on the device, and waits for the sort. Throws invalid_argument for a node out
  /// of range or a weight that is not finite, and too_large as require_room does.
  Graph(const Context& context, const EdgeList& edges);

  /// Throws too_large unless the device can bind 4 bytes for each node, and for each arc.
  static void require_room(const Context& context, std::uint64_t nodes, std::uint64_t arcs);

  const Context& context() const;
  std::size_t nodes() const;
  /// The number of distinct edges. An edge that was listed several times counts once.
  std::size_t edges() const;
  /// How many of the listed edges were repeats of another edge.
  std::size_t repeated_edges() const;

  /// The internals. Not for direct use.
  graph::Store& store() const { return detail::unless_moved_from(store_, "Graph"); }

 private:
  std::shared_ptr<graph::Store> store_;
};

/// Edges, each with a value. An undirected edge is listed once.
struct EdgeValues {
  Buffer<std::uint32_t> sources;
  Buffer<std::uint32_t> targets;
  Buffer<float> values;
};

/// How many arcs enter and leave each node. Weights are ignored.
struct Degrees {
  Buffer<std::uint32_t> in;
  Buffer<std::uint32_t> out;
};

Degrees degrees(const Graph& graph);

/// The total weight of the arcs that enter and leave each node. Weights may be negative.
struct WeightedDegrees {
  Buffer<float> in;
  Buffer<float> out;
};

WeightedDegrees weighted_degrees(const Graph& graph);

struct Components {
  /// The component of each node. Components are numbered from 0, largest first. If two have the
  /// same size, the component with the lowest-numbered node comes first.
  Buffer<std::uint32_t> labels;
  std::size_t count = 0;
};

/// Finds the weakly connected components, which ignore the direction of arcs. Waits for the device.
Components components(const Graph& graph);

/// Whether there is at most one weakly connected component. Waits for the device.
bool is_connected(const Graph& graph);

/// A part of a graph, as a graph of its own.
struct Subgraph {
  Graph graph;
  /// For each node of `graph`, its number in the whole graph. The numbers ascend.
  Buffer<std::uint32_t> nodes;
};

/// Returns component 0 of `components`, with its edges and their weights. Waits for the device.
Subgraph largest_component(const Graph& graph);

/// The shape of a graph in a few numbers, as NetworkX defines them. Weights are ignored.
struct GraphSummary {
  std::size_t nodes = 0;
  std::size_t edges = 0;
  std::size_t repeated_edges = 0;
  std::size_t self_loops = 0;
  /// The nodes of degree 0.
  std::size_t isolated_nodes = 0;
  bool directed = false;
  /// The edges divided by the pairs of nodes, which are ordered pairs in a directed graph.
  double density = 0;
  /// Here a node's degree counts the ends of edges that meet it, so a self-loop adds two.
  std::size_t min_degree = 0;
  double median_degree = 0;
  double mean_degree = 0;
  std::size_t max_degree = 0;
  /// The number of nodes in each weakly connected component, largest first.
  std::vector<std::uint32_t> component_sizes{};
};

/// Waits for the device.
GraphSummary summarize(const Graph& graph);

}  // namespace gpuassay
