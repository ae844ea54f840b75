#pragma once

#include "cli/output.hpp"

namespace gpuassay::cli {

/// Runs `job`, prints and saves its result, and returns the exit code. `more` adds forms that only
/// one command has.
int measure_and_report(const FileTargets& files, const Hooks& hooks,
                       const std::function<workflow::JobResult(const workflow::Front&)>& job,
                       Forms more = {});

}  // namespace gpuassay::cli
