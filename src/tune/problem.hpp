#pragma once

#include "bench/repeated_passes.hpp"
#include "tune/plan.hpp"

namespace gpuassay::tune {

/// The buffers and the right answer of one problem size, which all its configurations share.
class Problem {
 public:
  /// Runs the reference, if there is one. `spec` must outlive the Problem.
  Problem(const bench::Workbench& bench, const Spec& spec, const Configuration& first);

  gpu::Commands passes(const Configuration& configuration);
  /// The commands that restore the initial contents of the buffers that a run may change.
  gpu::Commands restoring(const Configuration& configuration);

  bool has_answer() const { return !expected_.empty(); }
  /// Executes `runs` on freshly reset buffers. Throws device_incorrect if the last run gives a
  /// wrong answer, and has `verifier` require that every earlier run wrote the outputs too.
  void check(bench::Verifier& verifier, const Configuration& configuration,
             const bench::RepeatedPasses& runs);

  /// The total size of the buffers that are not scratch.
  std::uint64_t data_bytes() const { return data_bytes_; }

 private:
  struct Storage {
    gpu::Bytes bytes;
    /// A copy of the initial contents, made when a configuration first may change them.
    gpu::Bytes original;
  };

  Storage& storage(const Configuration& configuration, std::size_t buffer);
  void run_clean(const Configuration& configuration, const gpu::Commands& commands,
                 std::uint32_t filling);
  std::string download(const Configuration& configuration, std::size_t buffer);
  void run_reference(const Configuration& reference);

  const bench::Workbench& bench_;
  const Spec& spec_;
  /// Keyed by buffer, length and fill, since a scratch buffer's length and fill may differ between
  /// configurations.
  std::map<std::tuple<std::size_t, std::uint64_t, double>, Storage> storage_;
  std::map<std::size_t, std::string> expected_;
  std::uint64_t data_bytes_ = 0;
};

}  // namespace gpuassay::tune
