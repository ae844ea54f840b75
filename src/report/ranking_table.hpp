#pragma once

#include "measure/result.hpp"
#include "report/text.hpp"

namespace gpuassay::report {

/// The report of a user's kernel: each problem's configurations, fastest first, and its winner.
std::string ranking_table(const measure::Result& result, const Style& style);

}  // namespace gpuassay::report
