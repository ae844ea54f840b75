#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace gpuassay::graph {

inline std::size_t cores() { return std::clamp(std::thread::hardware_concurrency(), 1U, 32U); }

/// Calls `work` with each number under `count`, on all cores, and passes on what it throws.
inline void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers(std::min(count, cores()));
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t i = next++; i < count; i = next++) work(i);
    });
  }
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace gpuassay::graph
