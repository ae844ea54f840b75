// What a front gives to a job.
//
// A front is whatever starts a job: the native command, an application, or a web page. Each job in
// this folder takes a request and a Front, reports through the front's events as it goes, and
// returns a result. A Front with all its defaults runs the job on the calling thread, in silence.
//
// Messages of errors and warnings may hold the markers of base/options.hpp.
#pragma once

#include "gpuassay/context.hpp"
#include "workflow/task.hpp"

namespace gpuassay::workflow {

/// What WebGPU does not tell about a card.
struct CardFacts {
  /// Tells identical cards apart, whichever of them a process is allowed to see.
  std::string uuid;
  /// The free memory of its largest heap.
  std::uint64_t free_bytes = 0;
};

/// The machine, as far as a job needs it.
struct Host {
  /// The host name to record in the result. Empty if it is not known.
  std::string name{};
  TaskRunner run_tasks = run_on_this_thread;
  /// This process's index among the processes that a launcher has started on the host.
  std::function<std::size_t()> local_rank = [] { return 0; };

  // The rest are called inside a task.
  std::function<std::vector<AdapterInfo>()> list_adapters = gpuassay::list_adapters;
  std::function<Context(const AdapterChoice&)> open = [](const AdapterChoice& choice) {
    return Context({choice});
  };
  std::function<std::optional<CardFacts>(const AdapterInfo&)> describe_card =
      [](const AdapterInfo&) { return std::nullopt; };
  std::function<measure::Clock()> make_clock = measure::Clock::steady;
  /// Called once a row has been sent. Tests plant faults here.
  std::function<void(const measure::Row&)> after_row = [](const measure::Row&) {};
};

struct Progress {
  /// Such as "sampling f32-sqrt".
  std::string activity;
  std::optional<measure::Seconds> time_left{};
};

struct Events {
  /// Called once the request is known to be valid, before any device is opened. The result holds a
  /// blank row for each benchmark, or the adapters that will be checked.
  std::function<void(const measure::Result&)> on_start = [](const measure::Result&) {};
  /// While shaders compile, `on_progress` may be called from other threads, one call at a time.
  std::function<void(const Progress&)> on_progress = [](const Progress&) {};
  /// Called when a row is final, except that its shares of its ceilings are not yet filled in.
  std::function<void(const measure::Row&)> on_row = [](const measure::Row&) {};
  /// Called when a check is done. During a soak, the soak's checks are sent again about once a
  /// second.
  std::function<void(const measure::Check&)> on_check = [](const measure::Check&) {};
  /// If set, it is called with the result so far, at most once in each `checkpoint_interval`. A
  /// front can save that result in case it is killed, and a sweep can be resumed from it.
  std::function<void(const measure::Result&)> on_checkpoint{};
  measure::Seconds checkpoint_interval{10};
  std::function<void(const std::string&)> on_warning = [](const std::string&) {};
};

/// Sends a job's result so far to `on_checkpoint`, when there is news and the interval has passed.
class Checkpoints {
 public:
  Checkpoints(const Events& events, std::function<measure::Result()> so_far)
      : events_(events), so_far_(std::move(so_far)) {}

  /// To be called at each message from a task. `changed` says whether it changed the result.
  void note(bool changed);

 private:
  const Events& events_;
  std::function<measure::Result()> so_far_;
  std::chrono::steady_clock::time_point sent_ = std::chrono::steady_clock::now();
  bool has_news_ = false;
};

struct Front {
  Host host{};
  Events events{};
  /// A job that is stopped returns what it has finished.
  base::StopToken stop{};

  /// Runs one task, and returns the error that ended it.
  std::optional<Error> run(const Task& task) const {
    return host.run_tasks({&task, 1}, stop).front();
  }
};

/// What a job that measures or checks returns. A bad request is thrown, but a failure of the device
/// is returned, together with all that was finished before it.
struct JobResult {
  measure::Result result;
  std::optional<Error> failure{};
};

/// An empty result of this kind, stamped with the host, the time and the versions.
measure::Result blank_result(const std::string& kind, const Host& host);

}  // namespace gpuassay::workflow
