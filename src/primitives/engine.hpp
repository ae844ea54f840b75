#pragma once

#include <mutex>
#include <optional>

#include "gpu/device.hpp"
#include "gpuassay/self_check.hpp"

namespace gpuassay::primitives {

/// What a Context holds: the device and the verdict on it.
class Engine {
 public:
  explicit Engine(const ContextOptions& options) : device_(options) {}

  /// For moving data, which needs no verdict.
  const gpu::Device& device() const { return device_; }

  /// For computing. Throws device_incorrect if the device fails the self-check.
  const gpu::Device& checked_device();

  /// Runs once. If it throws, no verdict is kept and the next call runs it again.
  const SelfCheck& self_check();

 private:
  gpu::Device device_;
  std::mutex mutex_;
  std::optional<SelfCheck> verdict_;
};

SelfCheck run_self_check(const gpu::Device& device);

}  // namespace gpuassay::primitives
