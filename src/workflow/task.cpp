#include "workflow/task.hpp"

#include <exception>

namespace gpuassay::workflow {

std::optional<Error> error_from(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error(ErrorCode::out_of_memory, "the host is out of memory");
  } catch (const std::exception& error) {
    return Error(ErrorCode::device_lost, error.what());
  }
}

TaskFailures run_on_this_thread(std::span<const Task> tasks, const base::StopToken& stop) {
  TaskFailures failures(tasks.size());
  for (std::size_t i = 0; i < tasks.size() && !stop.requested(); ++i) {
    // What the receiver throws is the caller's own, and must not be taken for a fault of the
    // device.
    std::exception_ptr from_receiver;
    const auto send = [&](const Json& message) {
      try {
        if (!from_receiver) tasks[i].receive(message);
      } catch (...) {
        from_receiver = std::current_exception();
      }
      if (from_receiver || stop.requested()) throw base::Stopped();
    };
    try {
      failures[i] = error_from([&] { tasks[i].work({send}); });
    } catch (const base::Stopped&) {
      if (from_receiver) std::rethrow_exception(from_receiver);
    }
  }
  return failures;
}

}  // namespace gpuassay::workflow
