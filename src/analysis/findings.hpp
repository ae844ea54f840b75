#pragma once

#include <span>
#include <string>
#include <vector>

#include "measure/result.hpp"

namespace gpuassay::analysis {

/// Conclusions that a kernel author can act on, one per line. A finding is left out if its rows
/// have no value, or if the noise could overturn it. A last line names the topics that were too
/// noisy.
std::vector<std::string> findings(std::span<const measure::Row> rows);

/// Works out all that follows from the rows: their shares of the ceilings, the memory levels and
/// findings of a `run`, and the winners of a `kernel`.
void interpret(measure::Result& result);

}  // namespace gpuassay::analysis
