#pragma once

#include <string>

#include "measure/result.hpp"
#include "report/text.hpp"

namespace gpuassay::report {

/// The report of `check`: the adapters side by side, the precision tables, the findings and the
/// verdict.
std::string check_table(const measure::Result& result, const Style& style);

/// One adapter's matmul errors: a row for each case, and a column for each storage and for the
/// host. The first row is the heading. Empty if no such check ran.
Grid precision_grid(const measure::Result& result, std::size_t adapter);

/// The sentences that explain a deviation or a failure: what was expected, what was found, whose
/// defect it is if that is known, and what it means.
std::vector<std::string> explanation_of(const measure::Check& check);

}  // namespace gpuassay::report
