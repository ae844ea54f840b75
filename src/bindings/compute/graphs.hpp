// What the bindings of the graph algorithms share.
#pragma once

#include "bindings/compute/objects.hpp"

namespace gpuassay::bindings {

inline const Graph& graph_of(const Value& arguments) { return object<Graph>(arguments, "graph"); }

/// Reads the fields that IterationOptions and SettleOptions have in common.
void read_limits(const Value& arguments, auto& options) {
  Options(arguments)
      .read("tolerance", options.tolerance)
      .read("maxIterations", options.max_iterations);
}

}  // namespace gpuassay::bindings
