#pragma once

#include "workflow/front.hpp"

namespace gpuassay::native {

/// What the native command gives the workflow: devices are used in child processes, a signal stops
/// the job, and results name the host and the card. `tick` is called several times a second while
/// a child runs.
workflow::Front make_front(std::function<void()> tick);

}  // namespace gpuassay::native
