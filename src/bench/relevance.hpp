#pragma once

#include <string_view>

#include "bench/definition.hpp"

namespace gpuassay::bench {

/// Why the benchmark's figure matters to someone who writes GPU programs, for reports and
/// `explain`.
std::string_view relevance_of(const Definition& benchmark);

}  // namespace gpuassay::bench
