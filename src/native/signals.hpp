#pragma once

#include <functional>

namespace gpuassay::native {

/// After this call, Ctrl-C, SIGTERM, a hang-up and a closed pipe are recorded for `caught_signal`,
/// and do not end the process.
void catch_signals();
/// After this call, those same signals are ignored.
void ignore_signals();

/// The number of the first signal that was caught, or 0.
int caught_signal();

/// Returns a function that tells whether the process was stopped, or the machine slept, since the
/// function was last called.
std::function<bool()> watch_suspension();

}  // namespace gpuassay::native
