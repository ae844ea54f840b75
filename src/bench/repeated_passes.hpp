// A pass is one run of a kernel over its data. A sample repeats a short pass many times and counts
// the work of every repeat, so a check must show that every repeat did its work.
#pragma once

#include "bench/workbench.hpp"

namespace gpuassay::bench {

/// The shader that watches an output between passes.
gpu::Shader witness_shader();

/// How the passes before the last show that they ran. Of a large output, a quarter of a million
/// evenly spread words are watched.
enum class PassProof {
  /// Every pass writes the same bits to the poisoned output as the last pass does.
  same_output,
  /// Every pass writes as many words of the poisoned output as the last pass does. This is for
  /// results that may differ from pass to pass.
  rewritten_output,
  /// Every pass changes the data in place, so the final data depends on all the passes.
  accumulated
};

class RepeatedPasses {
 public:
  /// `setup` runs once before the passes, and is not timed.
  RepeatedPasses(const gpu::Commands& pass, std::uint64_t count, gpu::Commands setup = {});

  measure::Timing time(const Workbench& bench) const;

  /// Runs the same commands as `time`, and has `verifier` require `proof` of each pass. The outputs
  /// then hold what the last pass wrote, which the caller must check.
  ///
  /// Unless the passes accumulate, the outputs are filled with `poison` before each pass.
  void run_checked(const Workbench& bench, Verifier& verifier, PassProof proof,
                   const std::vector<gpu::Bytes>& outputs,
                   std::uint32_t poison = gpu::poison) const;

 private:
  gpu::Commands setup_;
  /// The commands of all the passes.
  gpu::Commands timed_;
  std::size_t pass_length_;
  std::uint64_t count_;
};

}  // namespace gpuassay::bench
