// Closeness and betweenness, as sums over searches from many sources. Betweenness follows Brandes,
// "A faster algorithm for betweenness centrality" (2001).
#include "graph/edge_values.hpp"
#include "graph/paths/path_scores.wgsl.hpp"
#include "graph/paths/searches.hpp"

namespace gpuassay {
namespace graph {
namespace {

Floats nearness(const Graph& graph, const PathOptions& options, bool harmonic) {
  const Context& context = graph.context();
  const std::size_t nodes = graph.nodes();
  Floats scores = context.allocate<float>(nodes);
  if (nodes == 0) return scores;
  const Floats sums = context.allocate<float>(3 * nodes);
  Searches searches(graph.store(), nodes, options.weighted, false);
  Batch add(context);
  each(add, searches.step(wgsl::path_scores, "nearness"), nodes,
       searches.with_cells({writes("sums", sums)}));
  searches.for_batches(sample_nodes(nodes, nodes, 0), sums, options.on_progress,
                       [&] { add.replay(); });
  each(context, searches.step(wgsl::path_scores, "closeness"), nodes,
       {writes("scores", scores), reads("sums", sums), flag("harmonic", harmonic),
        real("scale", searches.weighted() ? graph.store().scale : 1)});
  return scores;
}

/// Returns the betweenness of each node, or of each outgoing arc.
Floats shares_of_paths(const Graph& graph, const BetweennessOptions& options, bool of_arcs) {
  if (options.samples == 0U)
    throw Error(ErrorCode::invalid_argument, "betweenness: samples must not be 0");
  const Context& context = graph.context();
  Store& store = graph.store();
  const Adjacency& arcs = store.adjacency(Arcs::outgoing);
  Floats sums = context.allocate<float>(of_arcs ? arcs.entries() : store.nodes);
  // A path runs between two nodes, so it can pass through a node only if there are three.
  const std::size_t ends = of_arcs ? 1 : 2;
  if (store.nodes <= ends) return sums;

  const std::vector<std::uint32_t> sources =
      sample_nodes(store.nodes, options.samples.value_or(store.nodes), options.seed);
  Searches searches(store, sources.size(), options.paths.weighted, true);
  Step step = searches.step(wgsl::path_scores, of_arcs ? "through_arcs" : "through_nodes");
  std::vector<Argument> arguments =
      searches.with_cells({writes("sums", sums), reads("dependencies", searches.dependencies())});
  if (of_arcs) {
    step.values.insert({"follows_arcs", true});
    arguments.insert(arguments.end(), {reads("paths", searches.paths()), reads("rows", arcs.rows),
                                       reads("columns", arcs.csr.column_indices),
                                       flag("undirected", store.undirected)});
    if (searches.weighted())
      arguments.push_back(reads("weights", arcs.csr.weights.value_or(Floats())));
  }
  Batch add(context);
  each(add, step, sums.size(), arguments);
  searches.for_batches(sources, sums, options.paths.on_progress, [&] {
    searches.find_dependencies();
    add.replay();
  });

  const auto count = static_cast<double>(sources.size());
  each(context, searches.step(wgsl::path_scores, "scale"), sums.size(),
       {writes("sums", sums), real("scale", 1 / count / static_cast<double>(store.nodes - ends))});
  // A node's own search adds nothing to its score, so a source has one search fewer.
  if (!of_arcs && count > 1) {
    each(context, searches.step(wgsl::path_scores, "scale_sources"), sources.size(),
         {writes("sums", sums), reads("sources", context.upload(sources)),
          real("scale", count / (count - 1))});
  }
  return sums;
}

}  // namespace
}  // namespace graph

Buffer<float> closeness(const Graph& graph, const PathOptions& options) {
  return graph::nearness(graph, options, false);
}

Buffer<float> harmonic_centrality(const Graph& graph, const PathOptions& options) {
  return graph::nearness(graph, options, true);
}

Buffer<float> betweenness(const Graph& graph, const BetweennessOptions& options) {
  return graph::shares_of_paths(graph, options, false);
}

EdgeValues edge_betweenness(const Graph& graph, const BetweennessOptions& options) {
  return graph::edge_values(graph.store(), graph::shares_of_paths(graph, options, true), {}, 1);
}

}  // namespace gpuassay
