// Centralities as NetworkX defines them, with the graph's weights. Each waits for the device, has
// the same bits in every run on it, and throws invalid_argument for a negative weight.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "gpuassay/graph.hpp"

namespace gpuassay {

enum class Outcome {
  converged,
  /// Rounding holds the change above the tolerance. The scores are as good as they will get.
  stalled,
  out_of_iterations,
  diverged,
};

struct Convergence {
  Outcome outcome = Outcome::out_of_iterations;
  std::size_t iterations = 0;
  /// The last iteration's L1 change, over the L1 norm of the scores.
  double change = 0;

  bool ok() const { return outcome == Outcome::converged || outcome == Outcome::stalled; }
};

struct IterationOptions {
  /// For the change, which is read back every few iterations.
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
  /// A weight for each node, which the rank of nodes with no arcs out follows too. Even if empty.
  std::vector<float> personalization{};
  IterationOptions iteration{};
};

/// The scores sum to 1.
Centrality pagerank(const Graph& graph, const PageRankOptions& options = {});

/// Each sums to 1.
struct Hits {
  Buffer<float> hubs;
  Buffer<float> authorities;
  Convergence convergence;
};

Hits hits(const Graph& graph, const IterationOptions& options = {});

/// Over incoming arcs, with unit length.
Centrality eigenvector_centrality(const Graph& graph, const IterationOptions& options = {});

struct KatzOptions {
  double alpha = 0.1;
  IterationOptions iteration{};
};

struct Katz : Centrality {
  /// One that converges on this graph, if the one given is too large for that.
  std::optional<double> usable_alpha{};
};

/// Over incoming arcs, with unit length, which leaves beta without effect.
Katz katz_centrality(const Graph& graph, const KatzOptions& options = {});

}  // namespace gpuassay
