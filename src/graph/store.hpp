#pragma once

#include <mutex>

#include "graph/adjacency.hpp"
#include "graph/frontier.hpp"

namespace gpuassay::graph {

/// Which shaders an algorithm needs, besides the shaders that build a graph.
struct ShaderNeeds {
  bool sparse_products = false;
  bool sorting_scores = false;
};

/// Compiles the largest shaders that the graph and `needs` call for, in parallel. This is for a
/// caller that has time to spare before the graph arrives.
void precompile(const Context& context, ShaderNeeds needs);

/// Which arcs of a node are listed in the node's row of an adjacency matrix.
enum class Arcs { incoming, outgoing, both };

/// A frontier over the outgoing arcs, and a word for each node.
struct SearchMemory {
  Frontier frontier;
  Words marks;
};

/// The data behind a Graph. Each adjacency or matrix is built when an algorithm first asks for it.
class Store {
 public:
  Store(Context device, const EdgeList& list);

  const Adjacency& adjacency(Arcs arcs);
  /// Throws invalid_argument if a weight is negative.
  const SparseMatrix& matrix(Arcs arcs);
  void require_no_negative_weight() const;
  bool has_negative_weight() const { return negative_; }

  /// Returns each pair of linked nodes in both orders. In a directed graph, an entry is the sum of
  /// the pair's one or two arcs: of their weights, or else of 1 for each arc.
  Adjacency ties(bool weighted);

  /// Allocating a search's memory takes about as long as the search does, so it is kept between
  /// searches. A caller takes it, and gives it back when the search is done.
  SearchMemory take_search_memory();
  void keep_search_memory(SearchMemory memory);

  const Context context;
  const std::size_t nodes;
  const bool undirected;
  std::size_t edges = 0;
  std::size_t repeated = 0;
  /// The weights on the device are the EdgeList's weights times this power of two, so that no sum
  /// overflows.
  double scale = 1;

 private:
  Arcs stored_as(Arcs arcs) const { return undirected ? Arcs::incoming : arcs; }

  template <class Form, class Make>
  const Form& find_or_make(std::map<Arcs, Form>& forms, Arcs arcs, const Make& make);

  bool negative_ = false;
  std::mutex mutex_;
  std::map<Arcs, Adjacency> adjacencies_;
  std::map<Arcs, SparseMatrix> matrices_;
  std::optional<SearchMemory> search_memory_;
};

}  // namespace gpuassay::graph
