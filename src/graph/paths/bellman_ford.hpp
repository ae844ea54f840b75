#pragma once

#include "gpuassay/paths.hpp"
#include "graph/store.hpp"

namespace gpuassay::graph {

/// Distances in a graph that has a negative weight. Every round visits every arc.
Distances bellman_ford(Store& store, std::size_t source, const DistanceOptions& options);

}  // namespace gpuassay::graph
