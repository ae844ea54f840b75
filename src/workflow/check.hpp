// The job that checks devices. See front.hpp for what all jobs share.
#pragma once

#include "workflow/front.hpp"

namespace gpuassay::workflow {

struct CheckRequest {
  /// Patterns for the ids or groups of checks. With no pattern all checks run, unless a soak is
  /// requested. The self-check always runs.
  std::vector<std::string> globs{};
  AdapterChoice adapter{};
  /// Checks every adapter in turn or, in a soak, every card at once.
  bool all_adapters = false;
  /// The length of the soak, a stress test that keeps the device at full load after the checks.
  std::optional<measure::Seconds> soak{};
  /// The soak's memory, as a share of what is free or in bytes. With both 0, it takes the default.
  double soak_memory_share = 0;
  std::uint64_t soak_memory_bytes = 0;
  /// How long a device may go without answering.
  measure::Seconds timeout{60};
};

JobResult check(const CheckRequest& request, const Front& front);

struct CheckName {
  std::string id;
  std::string group;
};

/// The checks that `request` would run. No device is needed.
std::vector<CheckName> list_checks(const CheckRequest& request);

/// The ids of the checks that match one of `globs`. A glob that matches none throws
/// invalid_argument.
std::set<std::string> checks_matching(const std::vector<std::string>& globs);

}  // namespace gpuassay::workflow
