#pragma once

#include "gpuassay/graph.hpp"
#include "gpuassay/spmv.hpp"
#include "graph/iteration.hpp"

namespace gpuassay::graph {

/// PageRank's power iteration as separate steps, so that a benchmark can time the steps.
class PageRank {
 public:
  PageRank(const Graph& graph, const PageRankOptions& options);
  /// `inverses` holds 1 / (total outgoing weight) for each node, or 0 for a node with no such
  /// weight.
  PageRank(const Context& context, SparseMatrix incoming, Floats inverses,
           const PageRankOptions& options);

  /// Gives every node the same rank.
  void start(Target target) const;
  void advance(Target target) const;

  const Floats& ranks() const { return ranks_; }
  const Vectors& totals() const { return totals_; }

 private:
  void take_next(Target target) const;

  SparseMatrix incoming_;
  Floats inverses_;
  Floats ranks_;
  Floats next_;
  /// What each node sends along an arc of weight 1.
  Floats portions_;
  Vectors totals_;
  SpmvOptions update_;
};

}  // namespace gpuassay::graph
