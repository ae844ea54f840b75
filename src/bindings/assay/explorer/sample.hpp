#pragma once

#include "gpuassay/graph_file.hpp"

namespace gpuassay::bindings {

/// Generates the sample called small, medium, large or million, which is the same every time.
GraphFile sample_graph(const std::string& name);

}  // namespace gpuassay::bindings
