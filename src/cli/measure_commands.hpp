// What the commands that measure have in common.
#pragma once

#include "cli/output.hpp"

namespace gpuassay::cli {

/// The terminal's front, which also says how many points the job has.
workflow::Front measuring_front(const Hooks& hooks, workflow::Events events = {});

/// Prints and saves what a job found, says why it did not pass, and returns the exit code. `more`
/// adds forms that only one command has.
int report_measurement(const workflow::JobResult& done, const Output& output,
                       const Forms& more = {});

}  // namespace gpuassay::cli
