// Graph layout in two or three dimensions. Nodes repel each other, and edges pull their ends
// together. A weight is the strength of an edge's pull.
//
// A directed graph is laid out as undirected. The same seed and calls on the same device give the
// same positions, which are always finite.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "gpuassay/graph.hpp"

namespace gpuassay {

namespace graph {
class Simulation;
}

enum class LayoutAlgorithm {
  /// Jacomy, Venturini, Heymann and Bastian, 2014. Hubs repel more, which sets clusters apart.
  forceatlas2,
  /// Fruchterman and Reingold, 1991, which spaces nodes more evenly. The forces and the cooling are
  /// those of NetworkX's spring_layout with method="force" and scale=None, except that distances
  /// under 0.01 are not rounded up. It ignores `compat`, `scaling`, `strong_gravity`, `linlog`,
  /// `distributed_attraction` and `jitter_tolerance`.
  fruchterman_reingold,
};

/// Which definition of ForceAtlas2 to follow.
enum class LayoutCompat {
  paper,
  /// Behaves like NetworkX 3.7's forceatlas2_layout with weight="weight".
  networkx,
};

/// How the repulsion between nodes is computed.
enum class Repulsion {
  /// Uses `exact` for a graph of up to `exact_max_nodes` nodes, and `grid` for a larger graph.
  automatic,
  /// Computes the force between every pair of nodes.
  exact,
  /// Treats each group of distant nodes as one body, which is accurate to about a percent.
  grid,
};

struct LayoutOptions {
  unsigned dimensions = 2;
  LayoutCompat compat = LayoutCompat::paper;
  Repulsion repulsion = Repulsion::automatic;
  /// calibrate_layout finds the best value for a device.
  std::size_t exact_max_nodes = 16384;

  /// The strength of repulsion.
  double scaling = 2;
  /// The strength of the pull toward the centre. The default is √(nodes + 2 edges) / 6 and at least
  /// 1, which keeps small components near the largest component at any graph size. With
  /// LayoutCompat::networkx, `strong_gravity` or `linlog`, the default is 1. In
  /// Fruchterman-Reingold the pull grows with distance, and the default is 0 for a connected graph
  /// and otherwise 1.
  std::optional<double> gravity{};
  /// Gravity grows with distance.
  bool strong_gravity = false;
  /// Attraction grows with the logarithm of distance, which tightens clusters.
  bool linlog = false;
  /// A node's attraction is divided by its mass, which pushes hubs to the rim.
  bool distributed_attraction = false;
  /// How much the nodes may swing back and forth. A higher value is faster but less precise.
  double jitter_tolerance = 1;

  /// The starting coordinates, node after node, each within ±1e12. A coordinate that is NaN is
  /// chosen at random. If this is empty, all coordinates are chosen at random.
  std::vector<float> start{};
  std::uint32_t seed = 1;

  LayoutAlgorithm algorithm = LayoutAlgorithm::forceatlas2;
  /// Fruchterman-Reingold's steps shrink evenly over this many iterations, and then the layout has
  /// settled. Pinning or freeing a node warms it again for a tenth as many.
  std::size_t cooling_iterations = 300;
};

struct LayoutState {
  std::size_t iterations = 0;
  /// The mean distance that a node moved in a recent iteration, divided by the layout's RMS radius.
  double movement = 0;
  bool settled = false;
};

struct SettleOptions {
  /// The layout has settled once LayoutState::movement stays below this.
  double tolerance = 1e-4;
  /// The limit for this call alone. Earlier iterations do not count toward it.
  std::size_t max_iterations = 1000;
  std::function<void(const LayoutState&)> on_progress{};
};

/// A running layout simulation, for one thread at a time. Its methods may be called in any order.
class Layout {
 public:
  /// Throws invalid_argument for a negative weight, or an option that is out of range.
  explicit Layout(const Graph& graph, const LayoutOptions& options = {});
  Layout(Layout&&) noexcept;
  Layout& operator=(Layout&&) noexcept;
  ~Layout();

  /// Submits the iterations, and returns without waiting for the last ones to finish.
  void step(std::size_t iterations = 1);
  LayoutState settle(const SettleOptions& options = {});

  /// Returns the coordinates, node after node, as in LayoutOptions::start. Waits for the device.
  std::vector<float> positions() const;

  /// Holds a node where it is, or at `position`. It still pushes and pulls the others.
  void pin(std::size_t node, std::span<const float> position = {});
  void unpin(std::size_t node);

  /// The method in use: `exact` or `grid`, never `automatic`.
  Repulsion repulsion() const;

  /// The internals. Not for direct use.
  graph::Simulation& simulation() const { return detail::unless_moved_from(simulation_, "Layout"); }

 private:
  std::unique_ptr<graph::Simulation> simulation_;
};

struct CalibrationOptions {
  /// The numbers of nodes to time.
  std::vector<std::size_t> sizes{8192, 16384, 32768, 65536};
  unsigned dimensions = 2;
  /// Called before each size and method is timed.
  std::function<void(std::size_t nodes)> on_progress{};
};

struct LayoutCalibration {
  struct Size {
    std::size_t nodes = 0;
    /// The time of one whole iteration with each method of repulsion.
    double exact_ms = 0;
    double grid_ms = 0;
  };

  /// The timings, smallest graph first.
  std::vector<Size> sizes;
  /// The rate of the exact method on the largest graph.
  double exact_pairs_per_second = 0;
  /// How long the calibration took.
  double seconds = 0;
  /// The value to use for LayoutOptions::exact_max_nodes on this device.
  std::size_t exact_max_nodes = 0;
};

/// Times the exact and grid methods on seeded random graphs with 10 edges per node. Throws
/// device_incorrect if the repulsion from either method differs from the host's.
LayoutCalibration calibrate_layout(const Context& context, const CalibrationOptions& options = {});

}  // namespace gpuassay
