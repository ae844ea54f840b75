// Work on several cores. This is the only place that starts threads, and everything here also works
// where there is just one, as in WebAssembly.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace gpuassay::base {

/// How many threads parallel_for uses at most: one for each core, up to 32.
std::size_t thread_count();

/// Calls `work` with each number from 0 to `count` - 1, in any order, on up to `max_threads`
/// threads. The calling thread is one of them. If a call throws, no further call starts, and the
/// exception is thrown here.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work,
                  std::size_t max_threads = thread_count());

/// Work that runs beside the caller. With only one thread, it runs when `finish` is called.
class BackgroundWork {
 public:
  explicit BackgroundWork(std::function<void()> work);
  /// Waits for work that has started.
  ~BackgroundWork();

  /// Whether `finish` would return at once.
  bool is_done() const;
  /// Waits for the work, and throws what it threw. It may be called more than once.
  void finish() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gpuassay::base
