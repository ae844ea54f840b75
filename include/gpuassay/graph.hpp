// A graph on the device. It is uploaded once, and serves every algorithm.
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
  /// They are numbered from 0.
  std::size_t nodes = 0;
  std::vector<std::uint32_t> sources{};
  std::vector<std::uint32_t> targets{};
  /// Finite. Every edge has weight 1 if this is empty.
  std::vector<float> weights{};
  /// Each edge is an arc in both directions, and a self-loop is one arc.
  bool undirected = false;
  Repeats repeats = Repeats::keep_last;
};

/// Copies share it. Calls may come from several threads.
class Graph {
 public:
  /// Sorts the edges on the device, and waits for that. Throws invalid_argument for a node out of
  /// range or a weight that is not finite, and too_large as require_room does.
  Graph(const Context& context, const EdgeList& edges);

  /// Throws too_large unless the device can bind 4 bytes for each node, and for each arc.
  static void require_room(const Context& context, std::uint64_t nodes, std::uint64_t arcs);

  const Context& context() const;
  std::size_t nodes() const;
  /// Each counts once, however often it was listed.
  std::size_t edges() const;
  /// The edges that were listed, less those.
  std::size_t repeated_edges() const;

  /// The internals. Not for direct use.
  graph::Store& store() const { return *store_; }

 private:
  std::shared_ptr<graph::Store> store_;
};

/// Numbers of arcs, whatever their weights.
struct Degrees {
  Buffer<std::uint32_t> in;
  Buffer<std::uint32_t> out;
};

Degrees degrees(const Graph& graph);

struct Components {
  /// Each node's, from 0 for the largest. Of two of one size, that with the lower node comes first.
  Buffer<std::uint32_t> labels;
  std::size_t count = 0;
};

/// Weakly connected. Waits for the device.
Components components(const Graph& graph);

}  // namespace gpuassay
