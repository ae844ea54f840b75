// Turns an arithmetic probe into a shader, and takes the same steps on the host.
#pragma once

#include <cstdint>
#include <vector>

#include "bench/arithmetic/probe.hpp"

namespace gpuassay::bench {

/// A probe laid out as a kernel. A start is an entry in a seeded table of initial values. Thread
/// t's chain c begins at start (t % period + c), so the host needs to follow only a few dozen
/// chains to know the answer of every thread.
struct Chains {
  static constexpr int period = 31;

  Probe probe;
  int chains = 0;
  /// The steps that each chain takes in one trip of the loop.
  int steps = 0;
  /// Small workgroups spread the last, partly filled wave more evenly over the device.
  int workgroup_size = 128;
  /// The total number of threads, or 0 to let calibration choose.
  std::uint64_t all_threads = 0;

  /// The number of threads in a workgroup.
  int threads() const { return probe.latency ? 1 : workgroup_size; }
  /// 2 if the step uses `y`, else 1.
  int variables() const;
  /// The type of the outputs. f16 is widened to f32, which is exact.
  Type output_type() const { return probe.type == Type::f16 ? Type::f32 : probe.type; }
  /// The trips of the loop after which the chains start again, or 0 if they never do.
  std::uint64_t trips_per_lap() const;
  /// The number of scalar components in all the chains of one thread.
  int components() const { return chains * variables() * probe.width; }
  /// Each thread writes its components and then the trips that it counted. With laps, it also
  /// writes the sum of its components' bits after the last finished lap, and that of all laps.
  int outputs_per_thread() const { return components() + (trips_per_lap() > 0 ? 3 : 1); }
  int words_per_output() const {
    return probe.type == Type::f64 || probe.type == Type::i64 ? 2 : 1;
  }

  gpu::Shader shader() const;

  /// The table of starts: for each start, the value of `x`, followed by `y` if the step uses `y`.
  std::vector<Value> starts(std::uint32_t seed) const;
  /// Returns `state`, which is laid out like `starts`, after `count` steps on the host.
  std::vector<Value> advance(std::vector<Value> state, const Operands& operands,
                             std::uint64_t count) const;
};

/// Appends the four words that stand for `value` in the shader's inputs.
void encode(const Value& value, Words& words);

/// The operands in the order of the shader's table, including those that the probe does not use.
std::vector<Value> in_order(const Operands& operands);

}  // namespace gpuassay::bench
