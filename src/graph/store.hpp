#pragma once

#include <mutex>

#include "graph/adjacency.hpp"

namespace gpuassay::graph {

/// What an algorithm uses beyond the shaders that build a graph.
struct ShaderNeeds {
  bool sparse_products = false;
  bool sorting_scores = false;
};

/// Compiles the largest of those shaders side by side, for a caller that has time to spare before
/// the graph arrives.
void precompile(const Context& context, ShaderNeeds needs);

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

  template <class Form, class Make>
  const Form& find_or_make(std::map<Arcs, Form>& forms, Arcs arcs, const Make& make);

  bool negative_ = false;
  std::mutex mutex_;
  std::map<Arcs, Adjacency> adjacencies_;
  std::map<Arcs, SparseMatrix> matrices_;
};

}  // namespace gpuassay::graph
