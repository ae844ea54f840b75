#pragma once

#include "graph/store.hpp"

namespace gpuassay::graph {

/// Lists edges by source and then by target, with an undirected edge as the arc from its lower
/// node. `values` and `chosen` have an element for each outgoing arc. An edge is listed if it is
/// chosen, with its value times `factor`. Without `chosen` all edges are listed, and without
/// `values` every value is 1. Waits for the device.
EdgeValues edge_values(Store& store, const std::optional<Floats>& values,
                       const std::optional<Words>& chosen, double factor);

}  // namespace gpuassay::graph
