// ForceAtlas2 (Jacomy, Venturini, Heymann and Bastian, 2014) in two or three dimensions.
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

enum class LayoutCompat {
  paper,
  /// As NetworkX 3.7's forceatlas2_layout with weight="weight".
  networkx,
};

enum class Repulsion {
  /// Exact up to `exact_max_nodes`, and the grid from there on.
  automatic,
  /// All pairs.
  exact,
  /// Far nodes in groups, to within a percent or so.
  grid,
};

struct LayoutOptions {
  unsigned dimensions = 2;
  LayoutCompat compat = LayoutCompat::paper;
  Repulsion repulsion = Repulsion::automatic;
  /// calibrate_layout finds the best for a device.
  std::size_t exact_max_nodes = 16384;

  /// The strength of repulsion.
  double scaling = 2;
  /// Unless given, √(nodes + 2 edges) / 6 and at least 1, which keeps small components in sight of
  /// the largest at any size. With NetworkX, strong gravity or LinLog it is 1.
  std::optional<double> gravity{};
  /// Gravity grows with distance.
  bool strong_gravity = false;
  /// Attraction grows with the logarithm of distance, which tightens clusters.
  bool linlog = false;
  /// A node's attraction is divided by its mass, which pushes hubs to the rim.
  bool distributed_attraction = false;
  /// How much swinging is put up with for the sake of speed.
  double jitter_tolerance = 1;

  /// The coordinates of each node in turn, within ±1e12. A node with a NaN, or every node if this
  /// is empty, starts at random.
  std::vector<float> start{};
  std::uint32_t seed = 1;
};

struct LayoutState {
  std::size_t iterations = 0;
  /// The mean step of a recent iteration, over the layout's RMS radius.
  double movement = 0;
  bool settled = false;
};

struct SettleOptions {
  /// It has settled once the movement stays under this.
  double tolerance = 1e-4;
  /// Of this call.
  std::size_t max_iterations = 1000;
  std::function<void(const LayoutState&)> on_progress{};
};

/// A simulation, for one thread at a time. Any call may follow any other.
class Layout {
 public:
  /// Throws invalid_argument for a negative weight, or an option that is out of range.
  explicit Layout(const Graph& graph, const LayoutOptions& options = {});
  Layout(Layout&&) noexcept;
  Layout& operator=(Layout&&) noexcept;
  ~Layout();

  /// Does not wait for the last of them.
  void step(std::size_t iterations = 1);
  LayoutState settle(const SettleOptions& options = {});

  /// As in LayoutOptions::start. Waits for the device.
  std::vector<float> positions() const;

  /// Holds a node where it is, or at `position`. It still pushes and pulls the others.
  void pin(std::size_t node, std::span<const float> position = {});
  void unpin(std::size_t node);

  /// Exact or the grid.
  Repulsion repulsion() const;

 private:
  std::unique_ptr<graph::Simulation> simulation_;
};

struct CalibrationOptions {
  std::vector<std::size_t> sizes{8192, 16384, 32768, 65536};
  unsigned dimensions = 2;
  /// Called before each size and method is timed.
  std::function<void(std::size_t nodes)> on_progress{};
};

struct LayoutCalibration {
  struct Size {
    std::size_t nodes = 0;
    /// For one whole iteration.
    double exact_ms = 0;
    double grid_ms = 0;
  };

  /// From the smallest up.
  std::vector<Size> sizes;
  /// At the largest.
  double exact_pairs_per_second = 0;
  double seconds = 0;
  /// For LayoutOptions.
  std::size_t exact_max_nodes = 0;
};

/// Times both methods on seeded graphs with 10 edges a node. Throws device_incorrect if either's
/// repulsion differs from the host's.
LayoutCalibration calibrate_layout(const Context& context, const CalibrationOptions& options = {});

}  // namespace gpuassay
