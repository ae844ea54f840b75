#pragma once

#include "tune/run/answer.hpp"

namespace gpuassay::tune {

/// The data and the right answer of one problem size, and the checks of its configurations.
class Problem {
 public:
  /// Runs the reference, if there is one. `bench` and `spec` must outlive the Problem.
  Problem(const bench::Workbench& bench, const Spec& spec, const Configuration& first);

  /// See DeviceData. A configuration's loops are first tried, if the spec asks for that.
  gpu::Commands passes(const Configuration& configuration);
  gpu::Commands restoring(const Configuration& configuration) {
    return data_.restoring(configuration);
  }

  bool has_answer() const { return !answer_.expected.empty(); }
  /// The total size of the buffers and textures that are not scratch.
  std::uint64_t data_bytes() const { return data_bytes_; }

  /// Executes `pass` `runs` times on freshly reset data. Throws device_incorrect if the last run
  /// gives a wrong answer, and has `verifier` require that every earlier run wrote the outputs too.
  void check(bench::Verifier& verifier, const Configuration& configuration,
             const gpu::Commands& pass, std::uint64_t runs);

  /// To be called after the last check. Notes what that check leaves in doubt, and then marks the
  /// row as unverified.
  void qualify(const Configuration& configuration, measure::Row& row);

 private:
  std::optional<std::string> wrong_result(const Configuration& configuration);
  std::optional<std::string> changed_input(const Configuration& configuration);
  /// Says why a result was wrong, if a probe can tell.
  std::string diagnosis(const Configuration& configuration);
  /// How many numbers of a result the last run has left as they were.
  std::uint64_t untouched(const Configuration& configuration, std::size_t result);

  const gpu::Device& device_;
  const Spec& spec_;
  DeviceData data_;
  std::uint64_t data_bytes_;
  Answer answer_;
  /// The points whose loops have been tried.
  std::set<measure::Fields> tried_;
};

}  // namespace gpuassay::tune
