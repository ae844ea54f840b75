#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace gpuassay::base {

std::size_t thread_count() {
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
  return 1;
#else
  return std::clamp(std::thread::hardware_concurrency(), 1U, 32U);
#endif
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work,
                  std::size_t max_threads) {
  std::atomic<std::size_t> next = 0;
  const auto take_work = [&] {
    try {
      for (std::size_t i = next++; i < count; i = next++) work(i);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t thread = 1; thread < std::min(count, max_threads); ++thread)
    helpers.push_back(std::async(std::launch::async, take_work));
  take_work();
  for (std::future<void>& helper : helpers) helper.get();
}

struct BackgroundWork::State {
  std::shared_future<void> result;
};

BackgroundWork::BackgroundWork(std::function<void()> work)
    : state_(new State{std::async(thread_count() > 1 ? std::launch::async : std::launch::deferred,
                                  std::move(work))}) {}

BackgroundWork::~BackgroundWork() = default;

bool BackgroundWork::is_done() const {
  return state_->result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

void BackgroundWork::finish() const { state_->result.get(); }

}  // namespace gpuassay::base
