// Graphs: their shape and their centralities.
#include "bindings/compute/graphs.hpp"

#include "bindings/edge_list.hpp"

namespace gpuassay::bindings {
namespace {

Value keep_graph(const Graph& graph) {
  return {{"id", keep(graph)},
          {"nodes", graph.nodes()},
          {"edges", graph.edges()},
          {"repeatedEdges", graph.repeated_edges()}};
}

Value new_graph(const Value& arguments) { return keep_graph({context(), edge_list_of(arguments)}); }

Value find_degrees(const Value& arguments) {
  const Degrees found = degrees(graph_of(arguments));
  return {{"in", keep_array(found.in)}, {"out", keep_array(found.out)}};
}

Value find_weighted_degrees(const Value& arguments) {
  const WeightedDegrees found = weighted_degrees(graph_of(arguments));
  return {{"in", keep_array(found.in)}, {"out", keep_array(found.out)}};
}

Value find_largest_component(const Value& arguments) {
  const Subgraph found = largest_component(graph_of(arguments));
  return {{"graph", keep_graph(found.graph)}, {"nodes", keep_array(found.nodes)}};
}

Value find_summary(const Value& arguments) {
  const GraphSummary found = summarize(graph_of(arguments));
  return {{"nodes", found.nodes},
          {"edges", found.edges},
          {"repeatedEdges", found.repeated_edges},
          {"selfLoops", found.self_loops},
          {"isolatedNodes", found.isolated_nodes},
          {"directed", found.directed},
          {"density", found.density},
          {"minDegree", found.min_degree},
          {"medianDegree", found.median_degree},
          {"meanDegree", found.mean_degree},
          {"maxDegree", found.max_degree},
          {"componentSizes", found.component_sizes}};
}

Value find_components(const Value& arguments) {
  const Components found = components(graph_of(arguments));
  return {{"labels", keep_array(found.labels)}, {"count", found.count}};
}

Value described(const Convergence& convergence) {
  constexpr std::array outcomes{"converged", "stalled", "outOfIterations", "diverged"};
  return {{"outcome", outcomes.at(static_cast<std::size_t>(convergence.outcome))},
          {"iterations", convergence.iterations},
          {"change", std::isfinite(convergence.change) ? convergence.change
                                                       : std::numeric_limits<double>::max()},
          {"ok", convergence.ok()}};
}

Value described(const Centrality& found) {
  return {{"scores", keep_array(found.scores)}, {"convergence", described(found.convergence)}};
}

IterationOptions stopping_of(const Value& arguments) {
  IterationOptions options{.on_progress = [](const auto& so_far) { notify(described(so_far)); }};
  read_limits(arguments, options);
  return options;
}

Value find_pagerank(const Value& arguments) {
  PageRankOptions options{.iteration = stopping_of(arguments)};
  Options(arguments)
      .read("damping", options.damping)
      .read("personalization", options.personalization);
  return described(pagerank(graph_of(arguments), options));
}

Value find_hits(const Value& arguments) {
  const Hits found = hits(graph_of(arguments), stopping_of(arguments));
  return {{"hubs", keep_array(found.hubs)},
          {"authorities", keep_array(found.authorities)},
          {"convergence", described(found.convergence)}};
}

Value find_eigenvector(const Value& arguments) {
  return described(eigenvector_centrality(graph_of(arguments), stopping_of(arguments)));
}

Value find_katz(const Value& arguments) {
  KatzOptions options{.iteration = stopping_of(arguments)};
  Options(arguments).read("alpha", options.alpha);
  const Katz found = katz_centrality(graph_of(arguments), options);
  Value reply = described(found);
  if (found.usable_alpha) reply["usableAlpha"] = *found.usable_alpha;
  return reply;
}

}  // namespace

Methods graph_methods() {
  return {{"graph", new_graph},
          {"degrees", find_degrees},
          {"weightedDegrees", find_weighted_degrees},
          {"components", find_components},
          {"isConnected", [](const Value& of) -> Value { return is_connected(graph_of(of)); }},
          {"largestComponent", find_largest_component},
          {"summarize", find_summary},
          {"pagerank", find_pagerank},
          {"hits", find_hits},
          {"eigenvectorCentrality", find_eigenvector},
          {"katzCentrality", find_katz}};
}

}  // namespace gpuassay::bindings
