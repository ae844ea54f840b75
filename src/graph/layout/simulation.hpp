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

  /// Lets a layout that has cooled move again. ForceAtlas2 does not cool, and is not affected.
  void reheat();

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
  /// that the device has run. Fruchterman-Reingold keeps `warm_iterations` in place of the speed.
  const Vectors speed;
  /// How many iterations have been submitted.
  std::size_t iterations = 0;
  /// Set for Fruchterman-Reingold: the iterations that are left before the nodes stand still.
  std::optional<std::size_t> warm_iterations;

 private:
  Step step(const std::string& kernel) const;
  /// Returns the arrays that hold each node's attraction, one for each axis.
  std::vector<Argument> record_attraction(Batch& batch, const Adjacency& arcs,
                                          const LayoutOptions& options, double scale) const;
  void record_moves(Batch& batch, const LayoutOptions& options,
                    std::vector<Argument> attraction) const;
  /// What record_moves is to ForceAtlas2, this is to Fruchterman-Reingold.
  void record_spring_moves(Batch& batch, const LayoutOptions& options,
                           std::vector<Argument> attraction);
  void warm_for(std::size_t count);

  Field field_;
  Vectors steps_;
  std::size_t cooling_iterations_;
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
