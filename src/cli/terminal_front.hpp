// The command's fronts. A front is what a job runs in and reports to; see workflow/front.hpp.
#pragma once

#include "cli/app.hpp"
#include "workflow/front.hpp"

namespace gpuassay::cli {

/// The native front, with a progress bar. The bar is wiped when the last copy of the front is
/// destroyed, so make a front for a single job and print nothing while it exists.
workflow::Front terminal_front(const Hooks& hooks, workflow::Events events = {});

/// The native front for short questions, such as which adapters there are. It shows nothing.
workflow::Front silent_front();

}  // namespace gpuassay::cli
