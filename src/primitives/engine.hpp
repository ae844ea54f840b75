#pragma once

#include <mutex>
#include <optional>

#include "gpu/device.hpp"
#include "gpuassay/self_check.hpp"
#include "primitives/recorder.hpp"

namespace gpuassay::primitives {

/// What a Context holds: the device, the result of its self-check, and the scratch memory.
class Engine {
 public:
  /// `verdict` is the device's self-check, if another Engine has run it already.
  explicit Engine(gpu::Device device, std::optional<SelfCheck> verdict = {})
      : device_(std::move(device)), verdict_(std::move(verdict)) {}

  ScratchPool& scratch() { return scratch_; }

  /// Returns the device for moving data, which does not need the self-check.
  const gpu::Device& device() const { return device_; }

  /// Returns the device for computing. Throws device_incorrect if the device fails the self-check.
  const gpu::Device& checked_device();

  /// Runs the self-check once. If the check throws, no verdict is kept and the next call tries
  /// again.
  const SelfCheck& self_check();

 private:
  gpu::Device device_;
  ScratchPool scratch_;
  std::mutex mutex_;
  std::optional<SelfCheck> verdict_;
};

/// Runs the self-check. Notes on the device each defect that the library can avoid.
SelfCheck run_self_check(const gpu::Device& device);
/// The shaders that the self-check runs on a sound device.
std::vector<gpu::Shader> self_check_shaders(const gpu::Device& device);

}  // namespace gpuassay::primitives
