// The state behind a Layout: the nodes on the device, and the commands of one iteration.
#pragma once

#include "graph/adjacency.hpp"
#include "graph/layout/field.hpp"

namespace gpuassay::graph {

/// Throws invalid_argument or too_large unless `graph` can be laid out with `options`.
void require_possible(const Graph& graph, const LayoutOptions& options);

class Simulation {
 public:
  /// The arguments must have passed require_possible.
  Simulation(const Graph& graph, const LayoutOptions& options);

  /// Submits one iteration.
  void advance();
  /// The mean distance that a node moved in the last iteration, divided by the layout's RMS radius.
  /// Waits for the device.
  double movement() const;

  void write(const gpu::Bytes& to, std::span<const std::byte> from) const;

  const Context context;
  const unsigned dimensions;
  const Repulsion method;
  /// Each node's position, and then its mass.
  const Vectors bodies;
  const Words pinned;
  const double gravity;
  /// The force on each node in the last iteration, and then how much the node swings.
  const Vectors forces;
  /// The first vector starts with the adaptive speed, and the second with the number of iterations
  /// that the device has run.
  const Vectors speed;
  /// How many iterations have been submitted.
  std::size_t iterations = 0;

 private:
  Step step(const std::string& kernel) const;
  /// Returns the arrays that hold each node's attraction, one for each axis.
  std::vector<Argument> record_attraction(Batch& batch, const Adjacency& arcs, bool linlog,
                                          double scale) const;
  void record_moves(Batch& batch, const LayoutOptions& options,
                    std::vector<Argument> attraction) const;

  Field field_;
  Vectors steps_;
  gpu::Commands iteration_;
};

/// Runs one more iteration, and compares the forces and the moves of nodes from all over the graph
/// with the host's. Throws device_incorrect if they differ, or if the device has run fewer
/// iterations than were submitted.
///
/// `edges` must be undirected and unweighted, and `options` must have the default forces.
void check_next_iteration(Simulation& simulation, const EdgeList& edges,
                          const LayoutOptions& options);

}  // namespace gpuassay::graph
