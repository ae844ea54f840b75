#pragma once

#include <span>
#include <string>
#include <vector>

#include "measure/result.hpp"

namespace gpuassay::analysis {

/// What a kernel author can act on, a line each. A finding whose rows have no value is left out.
/// So is one that the noise could overturn, and a last line then says which those are.
std::vector<std::string> findings(std::span<const measure::Row> rows);

/// Works out all that follows from the rows: their shares of the ceilings, the memory levels and
/// findings of a `run`, and the winners of a `kernel`.
void interpret(measure::Result& result);

}  // namespace gpuassay::analysis
