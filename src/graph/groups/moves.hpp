// Moves nodes to the neighbouring community that suits them best, which is the inner loop of both
// Louvain's method and label propagation.
//
// Weights are rounded to whole *units* here. Atomics can add whole numbers, and the sums do not
// depend on the order of the threads.
#pragma once

#include <functional>
#include <random>

#include "graph/adjacency.hpp"

namespace gpuassay::graph {

/// A graph in which each node may stand for a whole community of a finer graph.
struct TiedNodes {
  /// As Store::ties gives them. Self-loops have no say in a move, and may be left out.
  Adjacency ties;
  /// The weight of each node's outgoing arcs and then of its incoming arcs, in units.
  Words strengths;

  std::size_t size() const { return strengths.size() / 2; }
};

struct MoveRules {
  /// How many units a weight of 1 is.
  double unit = 1;
  /// Multiplies the strengths of a node and a community, to give the weight that chance would put
  /// between them. With 0, only the real ties count.
  double chance = 0;
  /// The moves end after a sweep over all nodes that gains no more units than this.
  double least_gain = 0;
  std::size_t max_sweeps = 0;
};

class Mover {
 public:
  /// No later graph may have more nodes or ties than `largest`.
  Mover(const Context& context, const TiedNodes& largest, const MoveRules& rules,
        std::uint32_t seed, std::function<void(std::size_t)> on_progress);

  /// Changes `labels`, which must be less than the number of nodes. Waits for the device.
  void improve(const TiedNodes& nodes, const Words& labels);

  /// Adds up the strengths of the nodes that have each of `count` labels.
  Words totals(const TiedNodes& nodes, const Words& labels, std::size_t count) const;

 private:
  Context context_;
  MoveRules rules_;
  std::mt19937 random_;
  std::function<void(std::size_t)> on_progress_;
  std::size_t sweeps_ = 0;
  /// See moves.wgsl. Each turn leaves these three all zero.
  Words keys_;
  Words sums_;
  Words bids_;
};

}  // namespace gpuassay::graph
