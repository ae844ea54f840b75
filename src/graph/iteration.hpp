// What the centralities share.
#pragma once

#include "gpuassay/centrality.hpp"
#include "graph/each.hpp"

namespace gpuassay::graph {

Step centrality_step(const std::string& kernel);

Floats filled(const Context& context, std::size_t count, double value);

/// Scales `values` to a sum of 1, or to unit length.
void normalize(const Context& context, const Floats& values, bool to_unit_length);

/// Repeats the work of `iteration`. Each of `totals` gets a vector's L1 change and its L1 norm as
/// its first two parts. A change under `stalls_under` that no longer falls ends the iteration too.
Convergence iterate(const Batch& iteration, const std::vector<Vectors>& totals,
                    const IterationOptions& options, double stalls_under);

}  // namespace gpuassay::graph
