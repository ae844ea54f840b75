// The summaries of `graph` and `calibrate` as text.
#pragma once

#include "measure/result_json.hpp"
#include "report/text.hpp"

namespace gpuassay::report {

/// `summary` is in the format gpuassay-graph, and `outcome` is a phrase such as "12 iterations".
/// For several algorithms, `outcome` has a line for each, and a newline before each line.
std::string graph_summary(const Json& summary, const std::string& outcome);

/// `calibration` is in the format gpuassay-calibration.
std::string calibration_table(const Json& calibration, const Style& style);

}  // namespace gpuassay::report
