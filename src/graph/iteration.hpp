// What the centralities share.
#pragma once

#include "gpuassay/centrality.hpp"
#include "graph/each.hpp"

namespace gpuassay::graph {

Step centrality_step(const std::string& kernel);

Floats filled(const Context& context, std::size_t count, double value);

/// Scales `values` to a sum of 1, or to unit length.
void normalize(const Context& context, const Floats& values, bool to_unit_length);

/// Repeats the work of `iteration` until the scores converge. The work must write, to the first two
/// components of each of `totals`, the L1 change and the L1 norm of a vector of scores. The loop
/// also ends, as stalled, when the change is below `stalls_under` and has stopped falling.
Convergence iterate(const Batch& iteration, const std::vector<Vectors>& totals,
                    const IterationOptions& options, double stalls_under);

}  // namespace gpuassay::graph
