// An arithmetic probe measures one small piece of arithmetic, called its step. A chain repeats the
// step, feeding each result into the next, and each of many threads runs a few independent chains.
// The shader, the work count and the host's reference all come from this one description.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bench/arithmetic/value.hpp"
#include "bench/definition.hpp"

namespace gpuassay::bench {

/// Values that reach the shader at run time, so that no compiler can fold them. WGSL knows them as
/// `a`, `b` and `w0`, `w1`, …, and also has `zero`, a u32.
struct Operands {
  Value a{};
  Value b{};
  std::vector<Value> w{};
};

/// The initial values of chains are seeded random multiples of `step`, from `low` up to `high`.
struct Starts {
  double low = 0;
  double high = 0;
  double step = 1;
};

struct Probe {
  std::string id;
  std::string group;
  std::string summary;
  /// The type and vector width of a chain's state: `x`, and `y` if the step names it.
  Type type = Type::f32;
  int width = 1;
  /// One step, as WGSL statements and on the host.
  std::string wgsl;
  std::function<void(Value& x, Value& y, const Operands& k)> host;
  /// The operations that one step counts as, and why.
  int operations = 0;
  std::string counted;
  Starts starts;
  /// The first set is timed, and its result must depend on every step of the timed run. The other
  /// sets are only checked on short chains.
  std::vector<Operands> operands{{}};
  /// An estimate of the operations in one machine instruction. It only decides how far the step is
  /// unrolled.
  double operations_per_instruction = 2;
  /// The longest chain in which the check can still detect one missing step, given the type's error
  /// bounds.
  int longest_chain = 256;
  /// For a type or a function whose chain cannot stay exact for a whole run: the chain starts again
  /// after a lap of about this many steps, and the results of all laps are added up. With 0 there
  /// are no laps, and the host follows a chain exactly to the end of the run.
  int steps_per_lap = 0;
  /// With no laps, the most steps for which the timed operands keep a chain exact.
  std::uint64_t max_steps = std::uint64_t{1} << 40;
  /// If set, computes `x` after many steps on the timed operands, without taking every step.
  std::function<Value(const Value& x, double steps)> skip_ahead{};
  /// "FLOP/s" for floats and "OP/s" for integers, if left empty.
  std::string unit{};
  /// Time one step of one chain in one thread, in place of the throughput of many.
  bool latency = false;
};

Definition make_benchmark(const Probe& probe);

}  // namespace gpuassay::bench
