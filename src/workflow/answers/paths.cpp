// The measures to which a weight is a length.
#include "gpuassay/paths.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/options.hpp"
#include "graph/store.hpp"
#include "workflow/answers/answers.hpp"

namespace gpuassay::workflow {
namespace {

static_assert(no_node == measure::NodeColumn::missing);

PathOptions paths_of(const GraphSettings& settings, const GraphProgress& progress) {
  return {settings.weighted, [&](double share) { progress(share, ""); }};
}

BetweennessOptions betweenness_of(const GraphSettings& settings, const GraphProgress& progress) {
  return {settings.samples, settings.seed, paths_of(settings, progress)};
}

GraphAnswer path_answer(const Graph& graph, const GraphSettings& settings,
                        measure::NodeTable table) {
  GraphAnswer made{std::move(table), {{"weighted", settings.weighted}}};
  if (!settings.weighted && graph.store().adjacency(graph::Arcs::incoming).csr.weights)
    made.warnings.push_back(
        fmt::format("the graph has weights, but a path's length is its number of edges; give {} "
                    "to take the weights as lengths, or {} to say that they do not matter",
                    base::option("weighted"), base::option("unweighted")));
  return made;
}

GraphAnswer sampled_answer(const Graph& graph, const GraphSettings& settings,
                           measure::NodeTable table) {
  GraphAnswer made = path_answer(graph, settings, std::move(table));
  const std::size_t sources = std::min(settings.samples.value_or(graph.nodes()), graph.nodes());
  made.facts["sources"] = sources;
  if (sources < graph.nodes())
    made.outcome = "estimated from " + counted(sources, "source", "sources");
  return made;
}

measure::NodeTable edge_table(const Context& context, const EdgeValues& edges, First first) {
  constexpr auto node = measure::NodeColumn::Kind::node;
  measure::NodeTable table = sorted_table(context, edges.values, first);
  table.columns.insert(table.columns.begin(), {{"", context.download(edges.sources), node},
                                               {"", context.download(edges.targets), node}});
  return table;
}

}  // namespace

GraphAnswer distance_answer(const Graph& graph, const GraphSettings& settings,
                            const GraphProgress& progress) {
  const Context& context = graph.context();
  const Distances found =
      distances(graph, settings.source, {settings.unweighted, [&](std::size_t rounds) {
                                           progress({}, fmt::format("round {}", rounds));
                                         }});
  if (found.negative_cycle) {
    return {.failure =
                fmt::format("the source reaches a negative cycle, so there are no shortest paths{}",
                            graph.store().undirected
                                ? "; in an undirected graph, one negative edge is such a cycle"
                                : "")};
  }
  GraphAnswer made{sorted_table(context, found.distances, First::lowest)};
  made.table.columns.push_back(
      {"", context.download(found.predecessors), measure::NodeColumn::Kind::node});
  std::size_t reached = 0;
  bool rounded = false;
  for (const float distance : std::get<std::vector<float>>(made.table.columns.front().values)) {
    if (!std::isfinite(distance)) continue;
    ++reached;
    rounded |= std::abs(distance) >= 0x1p24F;
  }
  made.facts = {{"reached", reached}};
  made.outcome = counted(reached, "node", "nodes") + " reached";
  if (rounded)
    made.warnings.emplace_back(
        "some distances reach 2^24 = 16777216, beyond which even whole numbers are rounded to "
        "about 7 digits");
  return made;
}

GraphAnswer betweenness_answer(const Graph& graph, const GraphSettings& settings,
                               const GraphProgress& progress) {
  const Buffer<float> scores = betweenness(graph, betweenness_of(settings, progress));
  return sampled_answer(graph, settings, sorted_table(graph.context(), scores, First::highest));
}

GraphAnswer edge_betweenness_answer(const Graph& graph, const GraphSettings& settings,
                                    const GraphProgress& progress) {
  const EdgeValues scores = edge_betweenness(graph, betweenness_of(settings, progress));
  return sampled_answer(graph, settings, edge_table(graph.context(), scores, First::highest));
}

GraphAnswer closeness_answer(const Graph& graph, const GraphSettings& settings,
                             const GraphProgress& progress) {
  const Buffer<float> scores = closeness(graph, paths_of(settings, progress));
  return path_answer(graph, settings, sorted_table(graph.context(), scores, First::highest));
}

GraphAnswer harmonic_answer(const Graph& graph, const GraphSettings& settings,
                            const GraphProgress& progress) {
  const Buffer<float> scores = harmonic_centrality(graph, paths_of(settings, progress));
  return path_answer(graph, settings, sorted_table(graph.context(), scores, First::highest));
}

GraphAnswer forest_answer(const Graph& graph, const GraphSettings& /*settings*/,
                          const GraphProgress& /*progress*/) {
  GraphAnswer made{edge_table(graph.context(), spanning_forest(graph), First::lowest)};
  const auto& weights = std::get<std::vector<float>>(made.table.columns.back().values);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  made.facts = {{"forest_edges", weights.size()}, {"forest_weight", total}};
  made.outcome = fmt::format("a forest of {} and weight {:.7g}",
                             counted(weights.size(), "edge", "edges"), total);
  return made;
}

}  // namespace gpuassay::workflow
