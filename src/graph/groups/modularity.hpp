// How good a division into communities is, as NetworkX defines it. An undirected graph is treated
// as its arcs, with a self-loop as two.
#pragma once

#include "graph/store.hpp"

namespace gpuassay::graph {

class Modularity {
 public:
  /// Waits for the device.
  Modularity(Store& store, double resolution);

  /// The weight of all arcs, on the scale of the Store's weights.
  double total_weight() const { return total_; }
  /// Returns TiedNodes::strengths, where a weight of 1 is `unit` units.
  Words strengths(double unit) const;

  /// Waits for the device.
  double of(const Words& labels) const;

 private:
  Floats row_sums(Arcs direction) const;
  std::vector<Argument> with_arcs(Arcs direction, std::vector<Argument> arguments) const;

  Store& store_;
  double resolution_;
  /// The weight of the arcs out of and into each node.
  Floats out_;
  Floats in_;
  double total_;
};

}  // namespace gpuassay::graph
