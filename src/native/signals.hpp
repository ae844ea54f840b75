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
/// Whether Ctrl-C, SIGTERM or a hang-up was caught. A closed pipe does not count. Only posix/ has
/// this function.
bool was_asked_to_stop();

/// While one of these exists, Ctrl-C, SIGTERM and a hang-up end the process at once. It is for
/// reading inputs, which may block, at a time when there is nothing to save.
class NothingToSave {
 public:
  NothingToSave() { end_on_signals(true); }
  NothingToSave(const NothingToSave&) = delete;
  NothingToSave& operator=(const NothingToSave&) = delete;
  ~NothingToSave() { end_on_signals(false); }

 private:
  static void end_on_signals(bool at_once);
};

/// Returns a function that tells whether the process was stopped, or the machine slept, since the
/// function was last called.
std::function<bool()> watch_suspension();

}  // namespace gpuassay::native
