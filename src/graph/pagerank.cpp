#include "graph/pagerank.hpp"

#include <cmath>
#include <numeric>

#include "gpuassay/error.hpp"
#include "graph/store.hpp"

namespace gpuassay {
namespace graph {
namespace {

Floats inverse_weights_out(const Graph& graph) {
  const Context& context = graph.context();
  Store& store = graph.store();
  Floats inverses = context.allocate<float>(graph.nodes());
  const Argument weight_out = store.adjacency(Arcs::incoming).csr.weights
                                  ? reads("weight_out", spmv(context, store.matrix(Arcs::outgoing),
                                                             filled(context, graph.nodes(), 1)))
                                  : reads("weight_out", degrees(graph).out);
  each(context, centrality_step("invert"), graph.nodes(),
       {writes("inverses", inverses), weight_out});
  return inverses;
}

std::vector<float> summing_to_one(std::vector<float> weights, std::size_t nodes) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (weights.size() != nodes || !std::isfinite(sum) || sum <= 0 || std::ranges::min(weights) < 0) {
    throw Error(ErrorCode::invalid_argument,
                "pagerank: the personalization needs a finite weight for each node, none negative "
                "and not all 0");
  }
  for (float& weight : weights) weight = static_cast<float>(weight / sum);
  return weights;
}

}  // namespace

PageRank::PageRank(const Graph& graph, const PageRankOptions& options)
    : PageRank(graph.context(), graph.store().matrix(Arcs::incoming), inverse_weights_out(graph),
               options) {}

PageRank::PageRank(const Context& context, SparseMatrix incoming, Floats inverses,
                   const PageRankOptions& options)
    : incoming_(std::move(incoming)),
      inverses_(std::move(inverses)),
      ranks_(context.allocate<float>(incoming_.rows())),
      next_(context.allocate<float>(ranks_.size())),
      portions_(context.allocate<float>(ranks_.size())),
      totals_(context.allocate<Vec4>(1)),
      update_{.output = next_,
              .alpha = static_cast<float>(options.damping),
              .beta = static_cast<float>(1 - options.damping),
              .uniform = 1 / static_cast<float>(std::max<std::size_t>(1, ranks_.size())),
              .dangling = Floats(totals_.bytes()).slice(2, 1)} {
  if (!(options.damping >= 0) || options.damping > 1)
    throw Error(ErrorCode::invalid_argument, "pagerank: the damping must be from 0 to 1");
  if (!options.personalization.empty())
    update_.personalization =
        context.upload(summing_to_one(options.personalization, ranks_.size()));
}

void PageRank::start(Target target) const {
  each(target, centrality_step("fill"), next_.size(),
       {writes("output", next_), real("value", update_.uniform)});
  take_next(target);
}

void PageRank::advance(Target target) const {
  spmv(target, incoming_, portions_, update_);
  take_next(target);
}

void PageRank::take_next(Target target) const {
  sum_each(target, centrality_step("pagerank"), ranks_.size(),
           {writes("scores", ranks_), writes("portions", portions_), reads("next", next_),
            reads("inverses", inverses_)},
           totals_);
}

}  // namespace graph

Centrality pagerank(const Graph& graph, const PageRankOptions& options) {
  const graph::PageRank walk(graph, options);
  walk.start(graph.context());
  Batch iteration(graph.context());
  walk.advance(iteration);
  // Rounding in the sum of a huge row can hold the change as high as this.
  const Convergence convergence =
      graph::iterate(iteration, {walk.totals()}, options.iteration, 1e-3);
  graph::normalize(graph.context(), walk.ranks(), false);
  return {walk.ranks(), convergence};
}

}  // namespace gpuassay
