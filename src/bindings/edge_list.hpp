#pragma once

#include "bindings/options.hpp"
#include "gpuassay/graph.hpp"

namespace gpuassay::bindings {

/// Reads the JavaScript library's EdgeList.
inline EdgeList edge_list_of(const Value& object) {
  const Options given(object);
  EdgeList edges{.nodes = given.get<std::size_t>("nodes")};
  given.read("sources", edges.sources)
      .read("targets", edges.targets)
      .read("weights", edges.weights)
      .read("undirected", edges.undirected)
      .read("repeats", edges.repeats, {"keepLast", "add"});
  return edges;
}

}  // namespace gpuassay::bindings
