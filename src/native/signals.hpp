#pragma once

#include <functional>

namespace gpuassay::native {

/// From now on Ctrl-C, SIGTERM, a hang-up and a closed pipe are noted, and do not end the process.
void catch_signals();
/// From now on they have no effect at all.
void ignore_signals();

/// The number of the first signal that was noted, or 0.
int caught_signal();

/// Returns a function that tells whether the process was stopped, or the machine slept, since the
/// function was last called.
std::function<bool()> watch_suspension();

}  // namespace gpuassay::native
