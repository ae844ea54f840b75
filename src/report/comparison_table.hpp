#pragma once

#include "analysis/comparison.hpp"
#include "report/text.hpp"

namespace gpuassay::report {

/// A line for each row, then the count of each verdict, and last whether anything regressed.
std::string comparison_table(const analysis::Comparison& comparison, const Style& style);

}  // namespace gpuassay::report
