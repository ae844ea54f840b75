// Centralities, which score how important each node is. They follow NetworkX's definitions and use
// the graph's weights. Each function waits for the device, gives the same bits in every run on the
// same device, and throws invalid_argument for a negative weight.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "gpuassay/graph.hpp"

namespace gpuassay {

enum class Outcome {
  converged,
  /// Rounding keeps the change above the tolerance. More iterations would not improve the scores.
  stalled,
  out_of_iterations,
  diverged,
};

struct Convergence {
  Outcome outcome = Outcome::out_of_iterations;
  std::size_t iterations = 0;
  /// The L1 norm of the last iteration's change, divided by the L1 norm of the scores.
  double change = 0;

  bool ok() const { return outcome == Outcome::converged || outcome == Outcome::stalled; }
};

struct IterationOptions {
  /// The iteration stops once Convergence::change is below this. The change is read back only every
  /// few iterations.
  double tolerance = 1e-6;
  std::size_t max_iterations = 1000;
  std::function<void(const Convergence&)> on_progress{};
};

struct Centrality {
  Buffer<float> scores;
  Convergence convergence;
};

struct PageRankOptions {
  double damping = 0.85;
  /// A weight for each node, which sets where random jumps land and where the rank of nodes with no
  /// outgoing arcs goes. If empty, all nodes have the same weight.
  std::vector<float> personalization{};
  IterationOptions iteration{};
};

/// The scores sum to 1.
Centrality pagerank(const Graph& graph, const PageRankOptions& options = {});

/// The hub scores sum to 1, and so do the authority scores.
struct Hits {
  Buffer<float> hubs;
  Buffer<float> authorities;
  Convergence convergence;
};

Hits hits(const Graph& graph, const IterationOptions& options = {});

/// A node's score comes from its incoming arcs. The vector of scores has unit length.
///
/// Unless `is_connected(graph)`, the scores are not unique: each component has an eigenvector of
/// its own, and all but the strongest component fade to 0. See `largest_component`.
Centrality eigenvector_centrality(const Graph& graph, const IterationOptions& options = {});

struct KatzOptions {
  double alpha = 0.1;
  IterationOptions iteration{};
};

struct Katz : Centrality {
  /// Set when the given alpha is too large for this graph, or nearly so: an alpha that converges.
  std::optional<double> usable_alpha{};
};

/// A node's score comes from its incoming arcs. The vector of scores has unit length, so NetworkX's
/// beta would have no effect and is not an option.
Katz katz_centrality(const Graph& graph, const KatzOptions& options = {});

}  // namespace gpuassay
