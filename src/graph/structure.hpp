// What components and communities share.
#pragma once

#include "gpuassay/graph.hpp"
#include "graph/each.hpp"

namespace gpuassay::graph {

/// Returns 0, 1, 2 and so on.
Words counting(const Context& context, std::size_t count);

/// `labels` holds the lowest node of each node's group. Overwrites it with the numbers that
/// Components::labels describes. Waits for the device.
Components numbered_by_size(const Context& context, const Words& labels);

}  // namespace gpuassay::graph
