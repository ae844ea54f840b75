#pragma once

#include "gpuassay/context.hpp"

/// PageRank has 2^`scale` nodes, and the layout a quarter of that.
void time_graphs(const gpuassay::Context& context, int scale);
