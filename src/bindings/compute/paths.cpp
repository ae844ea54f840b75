// A graph's shortest paths, and the scores that follow from them.
#include "bindings/compute/graphs.hpp"

namespace gpuassay::bindings {
namespace {

Value find_distances(const Value& arguments) {
  DistanceOptions options{.on_progress = [](std::size_t rounds) { notify(rounds); }};
  const auto source =
      Options(arguments).read("unweighted", options.unweighted).get<std::size_t>("source");
  const Distances found = distances(graph_of(arguments), source, options);
  return {{"distances", keep_array(found.distances)},
          {"predecessors", keep_array(found.predecessors)},
          {"negativeCycle", found.negative_cycle}};
}

PathOptions path_options_of(const Value& arguments) {
  PathOptions options{.on_progress = [](double share) { notify(share); }};
  Options(arguments).read("weighted", options.weighted);
  return options;
}

BetweennessOptions betweenness_options_of(const Value& arguments) {
  BetweennessOptions options{.paths = path_options_of(arguments)};
  Options(arguments).read("samples", options.samples).read("seed", options.seed);
  return options;
}

Value keep_edges(const EdgeValues& edges) {
  return {{"sources", keep_array(edges.sources)},
          {"targets", keep_array(edges.targets)},
          {"values", keep_array(edges.values)}};
}

Value find_closeness(const Value& arguments) {
  return keep_array(closeness(graph_of(arguments), path_options_of(arguments)));
}

Value find_harmonic(const Value& arguments) {
  return keep_array(harmonic_centrality(graph_of(arguments), path_options_of(arguments)));
}

Value find_betweenness(const Value& arguments) {
  return keep_array(betweenness(graph_of(arguments), betweenness_options_of(arguments)));
}

Value find_edge_betweenness(const Value& arguments) {
  return keep_edges(edge_betweenness(graph_of(arguments), betweenness_options_of(arguments)));
}

Value find_forest(const Value& arguments) {
  return keep_edges(spanning_forest(graph_of(arguments)));
}

}  // namespace

Methods path_methods() {
  return {{"distances", find_distances},
          {"closeness", find_closeness},
          {"harmonicCentrality", find_harmonic},
          {"betweenness", find_betweenness},
          {"edgeBetweenness", find_edge_betweenness},
          {"spanningForest", find_forest}};
}

}  // namespace gpuassay::bindings
