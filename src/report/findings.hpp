#pragma once

#include <span>
#include <string>
#include <vector>

#include "measure/result.hpp"

namespace gpuassay::report {

/// What a kernel author can act on, a line each. A finding whose rows have no value is left out.
std::vector<std::string> findings(std::span<const measure::Row> rows);

/// Works out the memory levels and findings of a `run` from its rows.
void interpret(measure::Result& result);

}  // namespace gpuassay::report
