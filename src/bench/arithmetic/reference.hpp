// Works out on the host what an arithmetic probe must give, and compares the device's output with
// that answer. To follow a start is to take a chain's steps on the host from that initial value.
#pragma once

#include "bench/arithmetic/chains.hpp"

namespace gpuassay::bench {

/// The host's answer for one run. It may cover only some of the chains' starts.
struct ChainReference {
  std::uint64_t trips = 0;
  /// The index of the first start that was followed.
  std::size_t first_start = 0;
  /// The variables of each followed start at the end of the run.
  std::vector<Value> at_end{};
  /// The variables of each followed start at the end of a lap, if the run finishes a lap.
  std::vector<Value> after_lap{};
};

/// Follows every one of `starts`, for a short run.
ChainReference follow_all_chains(const Chains& chains, const std::vector<Value>& starts,
                                 const Operands& operands, std::uint64_t trips);

/// The reference for a run of any length on the timed operands. It follows just enough starts that
/// each of a thread's chains is checked in some thread.
ChainReference follow_timed_run(const Chains& chains, const std::vector<Value>& starts,
                                std::uint64_t trips);

/// Throws device_incorrect unless the output of the first threads, `words`, fits the reference.
void expect_outputs(const Chains& chains, const ChainReference& reference, const Words& words);

}  // namespace gpuassay::bench
