// A runtime can abort on a lost device, and block forever on a kernel that never ends. So the
// commands and the page touch a device only from a child, which reports its results as it goes.
#pragma once

#include "workflow/task.hpp"

namespace gpuassay::native {

/// A workflow::TaskRunner that runs all the tasks at once, each in a child process. A child that
/// crashes or passes its timeout gives device_lost. A stop ends the children at once.
///
/// `tick` is called several times a second meanwhile.
workflow::TaskFailures run_in_children(std::span<const workflow::Task> tasks,
                                       const base::StopToken& stop,
                                       const std::function<void()>& tick);

}  // namespace gpuassay::native
