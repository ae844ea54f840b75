// The jobs on result files, which need no device.
#pragma once

#include "analysis/comparison.hpp"
#include "base/files.hpp"

namespace gpuassay::workflow {

/// Reads the files on all cores, since a fleet has thousands. Throws io or invalid_argument.
std::vector<measure::ResultFile> read_results(const base::Files& files,
                                              const std::vector<std::string>& paths);

/// Calls analysis::compare. Throws invalid_argument if a glob matches no row of `before`, if the
/// threshold is not between 0 and 1, or if only common rows are wanted and there are none.
analysis::Comparison compare(const measure::ResultFile& before, const measure::Result& after,
                             const analysis::ComparisonOptions& options = {});

}  // namespace gpuassay::workflow
