// Runs one algorithm of `graph`, and puts its answer in a table.
#pragma once

#include "workflow/graph.hpp"

namespace gpuassay::workflow {

/// `progress` is called with the number of iterations so far.
GraphAnswer run_algorithm(const GraphRequest& request, const Graph& graph, const GraphFile& file,
                          const std::function<void(std::size_t)>& progress);
/// The part of run_algorithm that is for the layout.
GraphAnswer layout_answer(const GraphRequest& request, const Graph& graph, const GraphFile& file,
                          const std::function<void(std::size_t)>& progress);

}  // namespace gpuassay::workflow
