// The centralities that come from the adjacency matrix itself: HITS, eigenvector and Katz.
#include <cmath>

#include "gpuassay/error.hpp"
#include "graph/iteration.hpp"
#include "graph/store.hpp"

namespace gpuassay {
namespace {

using namespace graph;

/// The change in these centralities may rise again before they converge, so they count as stalled
/// only when the change is as small as rounding error.
constexpr double stall_threshold = 1e-6;

/// Records `to` ← `matrix` × `from`, scaled as `kernel` does. Returns the totals for `iterate`.
Vectors record_product(Batch& batch, const std::string& kernel, const SparseMatrix& matrix,
                       const Floats& from, const Floats& to, const Vectors& norms) {
  const Floats next = spmv(batch, matrix, from);
  Vectors totals = batch.context().allocate<Vec4>(1);
  sum_each(batch, centrality_step("norms"), to.size(), {reads("next", next), reads("scores", to)},
           norms);
  sum_each(batch, centrality_step(kernel), to.size(),
           {writes("scores", to), reads("next", next), reads("norms", norms)}, totals);
  return totals;
}

/// Returns the eigenvector centrality and its eigenvalue.
std::pair<Centrality, double> leading_eigenvector(const Graph& graph,
                                                  const IterationOptions& options) {
  const Context& context = graph.context();
  const Floats scores =
      filled(context, graph.nodes(), 1 / std::sqrt(std::max<std::size_t>(1, graph.nodes())));
  const Vectors norms = context.allocate<Vec4>(1);
  Batch iteration(context);
  const Vectors totals = record_product(
      iteration, "eigenvector", graph.store().matrix(Arcs::incoming), scores, scores, norms);
  const Convergence convergence = iterate(iteration, {totals}, options, stall_threshold);
  return {{scores, convergence},
          std::sqrt(context.download(norms).front()[1]) / graph.store().scale};
}

}  // namespace

Hits hits(const Graph& graph, const IterationOptions& options) {
  const Context& context = graph.context();
  const double even = 1 / static_cast<double>(std::max<std::size_t>(1, graph.nodes()));
  const Floats hubs = filled(context, graph.nodes(), even);
  const Floats authorities = filled(context, graph.nodes(), even);
  const Vectors norms = context.allocate<Vec4>(1);
  Batch iteration(context);
  const std::vector totals{record_product(iteration, "hits", graph.store().matrix(Arcs::incoming),
                                          hubs, authorities, norms),
                           record_product(iteration, "hits", graph.store().matrix(Arcs::outgoing),
                                          authorities, hubs, norms)};
  return {hubs, authorities, iterate(iteration, totals, options, stall_threshold)};
}

Centrality eigenvector_centrality(const Graph& graph, const IterationOptions& options) {
  return leading_eigenvector(graph, options).first;
}

Katz katz_centrality(const Graph& graph, const KatzOptions& options) {
  if (!(options.alpha >= 0) || !std::isfinite(options.alpha))
    throw Error(ErrorCode::invalid_argument,
                "katz_centrality: alpha must be finite, and not negative");
  const Context& context = graph.context();
  const Floats scores = filled(context, graph.nodes(), 1);
  const Vectors totals = context.allocate<Vec4>(1);
  Batch iteration(context);
  const Floats next =
      spmv(iteration, graph.store().matrix(Arcs::incoming), scores,
           {.alpha = static_cast<float>(options.alpha / graph.store().scale), .beta = 1});
  sum_each(iteration, centrality_step("katz"), graph.nodes(),
           {writes("scores", scores), reads("next", next)}, totals);
  Katz katz{{scores, iterate(iteration, {totals}, options.iteration, stall_threshold)}};
  normalize(context, scores, true);
  if (katz.convergence.ok()) return katz;

  // The series converges only if alpha times the largest eigenvalue is under 1.
  const auto on_progress = [&](const Convergence&) {
    if (options.iteration.on_progress) options.iteration.on_progress(katz.convergence);
  };
  const double eigenvalue = leading_eigenvector(graph, {1e-4, 200, on_progress}).second;
  if (options.alpha * eigenvalue > 0.9999) katz.convergence.outcome = Outcome::diverged;
  if (options.alpha * eigenvalue > 0.9) {
    const double digit = std::pow(10, std::floor(std::log10(0.9 / eigenvalue)) - 1);
    katz.usable_alpha = std::floor(0.9 / eigenvalue / digit) * digit;
  }
  return katz;
}

}  // namespace gpuassay
