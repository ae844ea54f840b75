// A job uses a device only inside a task, which tells the job what it finds in messages. The front
// decides where tasks run. In a child process or a worker, a task that hangs or crashes can be
// ended, and the job keeps all that it has heard so far.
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

/// A task's way to its job.
struct Channel {
  /// For one thread at a time. It may throw base::Stopped.
  std::function<void(Json)> send;
  /// Says that the last message has been sent. A task in a process of its own ends right there,
  /// which saves the time to close its device.
  std::function<void()> finish = [] {};
};

struct Task {
  /// It may run in a copy of this process, so what it changes is not seen by the job.
  std::function<void(const Channel&)> work;
  /// Called for each message.
  std::function<void(const Json&)> receive;
  /// How long the work may go without sending a message, where it can be ended.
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
