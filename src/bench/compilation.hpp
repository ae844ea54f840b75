// Compiles a run's shaders while the caller gets the device ready.
#pragma once

#include <atomic>
#include <optional>

#include "base/parallel.hpp"
#include "gpu/device.hpp"

namespace gpuassay::bench {

class Compilation {
 public:
  /// Starts at once if the device can compile beside other work, and otherwise in `finish`.
  Compilation(gpu::Device device, std::vector<gpu::Shader> shaders);
  /// Gives up on the shaders that have not been started.
  ~Compilation() { abandoned_ = true; }

  /// At most this many shaders are still to be compiled.
  std::size_t remaining() const { return shaders_.size() - done_; }

  /// Waits for the remaining shaders, and calls `on_compiled` after each of them.
  void finish(std::function<void()> on_compiled);

 private:
  void compile();

  gpu::Device device_;
  std::vector<gpu::Shader> shaders_;
  std::function<void()> on_compiled_;
  std::atomic<std::size_t> done_ = 0;
  std::atomic<bool> finishing_ = false;
  std::atomic<bool> abandoned_ = false;
  /// Uses all the other members, so it is declared last.
  std::optional<base::BackgroundWork> background_;
};

}  // namespace gpuassay::bench
