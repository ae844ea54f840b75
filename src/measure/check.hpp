// What `check` found.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gpuassay/self_check.hpp"
#include "measure/fields.hpp"

namespace gpuassay::measure {

/// From best to worst. A deviation breaks the WebGPU specification in a way that our kernels avoid.
enum class Verdict { pass, skipped, deviation, fail };

std::string name(Verdict verdict);

/// Whose defect a wrong result is. The runtime is the browser, Dawn or wgpu-native, which turns
/// WGSL into the driver's own language.
enum class Culprit { unknown, runtime, driver };

/// Empty for `unknown`.
std::string name(Culprit culprit);

struct Check {
  Verdict status = Verdict::pass;
  /// What came back, or why the check was skipped.
  std::string found{};
  std::string expected{};
  /// What a deviation or a failure means for the user's own shaders.
  std::string meaning{};
  /// The gist of `found`, for a table of several adapters.
  std::string brief{};
  /// A table: the cases of a precision check, or the stretches of a soak.
  std::vector<Fields> measurements{};
  std::string id{};
  /// The adapter's index.
  std::size_t adapter = 0;
  double seconds = 0;
  Culprit culprit = Culprit::unknown;
};

/// Which verdicts make the command fail.
struct Strictness {
  bool deviations_fail = false;
  /// The ids of the checks whose deviations pass all the same.
  std::set<std::string> allowed{};

  bool fails(const Check& check) const {
    return check.status == Verdict::fail ||
           (check.status == Verdict::deviation && deviations_fail && !allowed.contains(check.id));
  }
};

/// The throughput of a soak from start to end.
struct Trend {
  /// The median of each fifth of the soak.
  std::vector<double> rates;
  /// The share by which the last rate is below the highest. It is set only if that is over a tenth.
  std::optional<double> fall{};
};

/// Has no rates for a check that is not part of a soak.
Trend trend_of(const Check& check);

struct CheckedAdapter {
  AdapterInfo info;
  bool opened = false;
  /// Why the adapter could not be opened, or why some of its checks did not run.
  std::string failure{};
  std::string uuid{};
};

}  // namespace gpuassay::measure
