// Runs functions in copies of this program, and passes their messages back to the parent. posix/
// forks. web/ copies the module's memory into a child process of Node, or into a browser's worker.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gpuassay::native {

using SendMessage = std::function<void(std::string_view)>;

struct Child {
  /// Runs in a copy of this process. Whatever it prints goes to standard error.
  std::function<void(const SendMessage&)> body;
  std::function<void(std::string_view)> on_message;
  /// Called about ten times a second with the time that has passed since the last message, not
  /// counting time during which this process was stopped. The child is killed if it returns false.
  std::function<bool(std::chrono::duration<double> silence)> keep_waiting;
};

/// Runs all the children at once. This process must not have started any thread. For each child,
/// returns nothing if it exited normally, and otherwise how it ended, such as "exit code 1".
std::vector<std::optional<std::string>> run_children(std::span<const Child> children);

/// Ends the child that calls it, at once and as a normal exit.
void end_child();

}  // namespace gpuassay::native
