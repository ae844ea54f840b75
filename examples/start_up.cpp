// An application measures its device at start-up, within a time limit, and picks a setting.
#include <gpuassay/assay.hpp>

#include <chrono>
#include <condition_variable>
#include <iostream>
#include <mutex>
#include <thread>

int main() {
  const gpuassay::Context gpu;
  if (!gpuassay::check(gpu, {.checks = {"barriers", "atomics"}}).ok()) {
    std::cout << "This device computes wrongly. Using the CPU.\n";
    return 1;
  }

  // Stops the run after 20 seconds, unless main ends first.
  std::stop_source deadline;
  const std::jthread timer([&](const std::stop_token& main_ended) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, main_ended, std::chrono::seconds(20),
                                           [] { return false; });
    deadline.request_stop();
  });

  const auto show = [](const gpuassay::Measurement& row) {
    std::cout << row.id << ": " << row.status << ", " << row.value.value_or(0) << ' ' << row.unit
              << '\n';
  };
  const gpuassay::Result result =
      gpuassay::run(gpu, {.benchmarks = {"f32-fma-scalar", "read-linear"},
                          .quick = true,
                          .memory_budget = 256 << 20,
                          .on_row = show,
                          .stop = deadline.get_token()});

  const bool fast = result.value("f32-fma-scalar").value_or(0) > 2e12;
  std::cout << "Quality: " << (fast ? "high" : "low") << '\n';
}
