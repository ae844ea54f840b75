#pragma once

#include "analysis/fleet.hpp"
#include "report/text.hpp"

namespace gpuassay::report {

/// A line for each model, the evidence against each device that failed, and the verdict.
std::string fleet_table(const analysis::Fleet& fleet, const Style& style);

}  // namespace gpuassay::report
