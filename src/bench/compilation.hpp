// Compiles a run's shaders in the order in which they are needed, while the caller goes on.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>

#include "base/parallel.hpp"
#include "gpu/device.hpp"

namespace gpuassay::bench {

class Compilation {
 public:
  /// Starts at once if the device can compile beside other work, and otherwise in `wait_for`. A
  /// shader that does not compile is passed over, and fails where it is used.
  ///
  /// With `one_at_a_time`, a crash of the compiler is known to be the fault of `current_stage`.
  Compilation(gpu::Device device, const std::vector<std::vector<gpu::Shader>>& stages,
              bool one_at_a_time = false);
  /// Gives up on the shaders that have not been started.
  ~Compilation();

  /// How many shaders are still to be compiled.
  std::size_t remaining() const;
  /// The stage of the first shader that is not finished, which is the one that was started longest
  /// ago. It is the number of stages if all are finished.
  std::size_t current_stage() const;

  /// Waits for the shaders of `stage` and of all earlier stages. Calls `on_compiled` whenever a
  /// shader is finished meanwhile.
  void wait_for(std::size_t stage, const std::function<void()>& on_compiled);

 private:
  void compile_in_background();

  gpu::Device device_;
  bool one_at_a_time_;
  /// What Device::compile_ahead returned. The first `wait_for` calls it, because shaders that were
  /// started any earlier would delay the warm-up's shaders.
  std::optional<bool> compiles_ahead_;
  std::vector<gpu::Shader> shaders_;
  /// For each stage, the number of shaders in it and in earlier stages.
  std::vector<std::size_t> stage_ends_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<bool> done_;
  bool given_up_ = false;
  /// Uses all the other members, so it is declared last.
  std::optional<base::BackgroundWork> background_;
};

}  // namespace gpuassay::bench
