#pragma once

#include <mutex>

#include "graph/adjacency.hpp"

namespace gpuassay::graph {

/// Compiles the largest shaders that graphs need, on all cores, for a caller with time to spare.
void precompile(const Context& context);

/// Which neighbours of a node its row holds.
enum class Arcs { incoming, outgoing, both };

/// What a Graph holds. Each form of its arcs is made when an algorithm first asks for it.
class Store {
 public:
  Store(Context device, const EdgeList& list);

  const Adjacency& adjacency(Arcs arcs);
  /// Throws invalid_argument if a weight is negative.
  const SparseMatrix& matrix(Arcs arcs);
  void require_no_negative_weight() const;

  const Context context;
  const std::size_t nodes;
  const bool undirected;
  std::size_t edges = 0;
  std::size_t repeated = 0;
  /// The weights on the device are the list's times this power of two, so that no sum overflows.
  double scale = 1;

 private:
  Arcs stored_as(Arcs arcs) const { return undirected ? Arcs::incoming : arcs; }

  bool negative_ = false;
  std::recursive_mutex mutex_;
  std::map<Arcs, Adjacency> adjacencies_;
  std::map<Arcs, SparseMatrix> matrices_;
};

}  // namespace gpuassay::graph
