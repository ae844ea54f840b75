// A task is the part of a job that uses a device, and it reports to the job in JSON messages. The
// front (see front.hpp) decides where tasks run. In a child process or a worker, a task that hangs
// or crashes can be ended, and the job keeps every message received so far.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/stop.hpp"
#include "gpuassay/error.hpp"
#include "measure/result_json.hpp"

namespace gpuassay::workflow {

/// The key of a message's one string that may hold any bytes, not only UTF-8.
inline constexpr const char* payload_key = "payload";

/// How a task sends messages to its job.
struct Channel {
  /// Must be called from one thread at a time. May throw base::Stopped.
  std::function<void(Json)> send;
  /// Says that the last message has been sent. A task in a process of its own ends right there,
  /// which saves the time to close its device.
  std::function<void()> finish = [] {};
};

struct Task {
  /// `work` may run in a copy of this process, so the job may not see the variables that it
  /// changes.
  std::function<void(const Channel&)> work;
  /// Called for each message.
  std::function<void(const Json&)> receive;
  /// How long `work` may go without sending a message. It applies only where a task can be killed.
  std::function<measure::Seconds()> timeout = [] { return measure::Seconds(60); };
};

/// For each task, the error that ended it. A task that was stopped has none.
using TaskFailures = std::vector<std::optional<Error>>;

/// Runs the tasks, side by side if it can. What a task's `receive` throws is passed on.
using TaskRunner = std::function<TaskFailures(std::span<const Task>, const base::StopToken&)>;

/// A TaskRunner that runs each task in turn on the calling thread. A stop takes effect at the
/// task's next message, and timeouts have no effect.
TaskFailures run_on_this_thread(std::span<const Task> tasks, const base::StopToken& stop);

/// Calls `work`, and returns any std::exception that it throws as an Error.
std::optional<Error> error_from(const std::function<void()>& work);

}  // namespace gpuassay::workflow
