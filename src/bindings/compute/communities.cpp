// The tightly knit parts of a graph.
#include "bindings/compute/graphs.hpp"

namespace gpuassay::bindings {
namespace {

Value find_communities(const Value& arguments) {
  CommunityOptions options{.on_progress = [](std::size_t rounds) { notify(rounds); }};
  Options(arguments)
      .read("method", options.method, {"louvain", "labelPropagation"})
      .read("resolution", options.resolution)
      .read("seed", options.seed);
  const Communities found = communities(graph_of(arguments), options);
  return {{"labels", keep_array(found.labels)},
          {"count", found.count},
          {"modularity", found.modularity}};
}

Value find_triangles(const Value& arguments) {
  const Triangles found = triangles(graph_of(arguments));
  return {{"counts", keep_array(found.counts)},
          {"clustering", keep_array(found.clustering)},
          {"total", found.total}};
}

Value find_cores(const Value& arguments) { return keep_array(core_numbers(graph_of(arguments))); }

}  // namespace

Methods community_methods() {
  return {{"communities", find_communities},
          {"triangles", find_triangles},
          {"coreNumbers", find_cores}};
}

}  // namespace gpuassay::bindings
