#pragma once

#include <cstdint>
#include <vector>

#include "bench/arithmetic/probe.hpp"

namespace gpuassay::bench {

/// A probe laid out as a kernel. Thread t's chain c begins at start (t % period + c), so the host
/// follows only a few dozen chains to know the answer of every thread.
struct Chains {
  static constexpr int period = 31;

  Probe probe;
  int chains = 0;
  /// Of each chain, in one trip of the loop.
  int steps = 0;
  /// Small ones even out the load of the last wave.
  int workgroup_size = 128;
  /// In all workgroups, or 0 for as many as calibration likes.
  std::uint64_t all_threads = 0;

  /// In a workgroup.
  int threads() const { return probe.latency ? 1 : workgroup_size; }
  /// 2 if the step uses `y`, else 1.
  int variables() const;
  /// Outputs are of this type: f16 is widened, which is exact.
  Type output_type() const { return probe.type == Type::f16 ? Type::f32 : probe.type; }
  /// The trips of the loop after which the chains start again, or 0 if they never do.
  std::uint64_t trips_per_lap() const;
  /// The components of all of one thread's chains.
  int components() const { return chains * variables() * probe.width; }
  /// Each thread writes its components and then the trips that it counted. With laps, it also
  /// writes the sum of its components' bits after the last finished lap, and that of all laps.
  int outputs_per_thread() const { return components() + (trips_per_lap() > 0 ? 3 : 1); }
  int words_per_output() const {
    return probe.type == Type::f64 || probe.type == Type::i64 ? 2 : 1;
  }

  gpu::Shader shader() const;

  /// The variables of each start in turn.
  std::vector<Value> starts(std::uint32_t seed) const;
  /// What they become after `count` steps.
  std::vector<Value> advance(std::vector<Value> state, const Operands& operands,
                             std::uint64_t count) const;
};

/// Appends the four words that stand for `value` in the shader's inputs.
void encode(const Value& value, Words& words);

/// The operands in the order of the shader's table, the absent ones included.
std::vector<Value> in_order(const Operands& operands);

}  // namespace gpuassay::bench
