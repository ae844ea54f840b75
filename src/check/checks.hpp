// The checks of whether a device computes correctly. They still run after a failed self-check, so
// they record the library's algorithms directly: the public calls would refuse such a device.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gpu/device.hpp"
#include "measure/check.hpp"

namespace gpuassay::checks {

using measure::Check;
using measure::Culprit;
using measure::Verdict;

struct Definition {
  std::string id;
  std::string group;
  /// What a deviation or a failure means for the user's shaders.
  std::string meaning;
  std::function<Check(const gpu::Device&)> run;
  std::vector<Feature> needs{};
  /// Whose defect a deviation is, if only one side can cause it. A failure may have any cause.
  Culprit culprit = Culprit::unknown;
};

/// Every check, in the order of the report. The self-check is the first.
std::vector<Definition> catalogue();

/// Runs one check. An Error becomes a failed check, except that unsupported skips the check, and
/// device_lost and out_of_memory are thrown.
Check run(const gpu::Device& device, const Definition& definition);

// The families of checks, each defined in its own file.
std::vector<Definition> precision_checks();
std::vector<Definition> matrix_checks();
std::vector<Definition> accuracy_checks();
std::vector<Definition> edge_checks();
std::vector<Definition> primitive_checks();
std::vector<Definition> execution_checks();

}  // namespace gpuassay::checks
