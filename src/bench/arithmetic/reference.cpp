#include "bench/arithmetic/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

namespace gpuassay::bench {
namespace {

std::uint64_t finished_laps(const Chains& chains, std::uint64_t trips) {
  return chains.trips_per_lap() == 0 ? 0 : (trips - 1) / chains.trips_per_lap();
}

/// `advance` takes the followed starts through a number of steps.
ChainReference follow(const Chains& chains, std::uint64_t trips, std::size_t first_start,
                      const std::function<std::vector<Value>(std::uint64_t)>& advance) {
  const std::uint64_t lap = chains.trips_per_lap();
  const std::uint64_t laps = finished_laps(chains, trips);
  const std::uint64_t last_trips = trips - laps * lap;
  ChainReference reference{trips, first_start, advance(last_trips * chains.steps)};
  if (laps > 0)
    reference.after_lap = last_trips == lap ? reference.at_end : advance(lap * chains.steps);
  return reference;
}

/// The lowest and highest bit patterns that the absolute value of `value` may have as a `type`.
std::pair<std::uint32_t, std::uint32_t> magnitude_bits(Type type, const Scalar& value) {
  if (!is_float(type)) return {word(std::abs(value.integer)), word(std::abs(value.integer))};
  const auto bits = [](double x) { return std::bit_cast<std::uint32_t>(static_cast<float>(x)); };
  const Interval range = value.range;
  return {range.contains(0) ? 0 : bits(std::min(std::abs(range.low), std::abs(range.high))),
          bits(range.magnitude())};
}

/// Compares the output of one thread with the reference.
class ThreadOutput {
 public:
  ThreadOutput(const Chains& chains, const ChainReference& reference, const Words& words,
               std::size_t thread)
      : chains_(chains),
        reference_(reference),
        words_(words),
        thread_(thread),
        first_(thread * chains.outputs_per_thread()) {}

  void expect_right() const {
    const Value trips(chains_.output_type(), {static_cast<double>(reference_.trips)});
    expect_scalar(first_ + chains_.components(), trips.lanes.data(), " trips");
    for (int component = 0; component < chains_.components(); ++component)
      expect_scalar(first_ + component, followed(reference_.at_end, component), "");
    if (chains_.trips_per_lap() > 0) expect_laps();
  }

 private:
  /// Null if the component's chain was not followed.
  const Scalar* followed(const std::vector<Value>& values, int component) const {
    const int width = chains_.probe.width;
    const std::size_t value = thread_ * chains_.variables() + component / width;
    const std::size_t first = reference_.first_start * chains_.variables();
    if (value < first || value - first >= values.size()) return nullptr;
    return &values[value - first].lanes[component % width];
  }

  /// Every lap runs the same code on the same numbers, so every lap must give the same bits.
  void expect_laps() const {
    const std::size_t index = first_ + chains_.components() + 1;
    const std::uint32_t last_lap = words_[index];
    const std::uint32_t all_laps = words_[index + 1];
    const std::uint64_t laps = finished_laps(chains_, reference_.trips);
    if (all_laps != word(laps * last_lap)) {
      wrong_answer(index + 1, all_laps, fmt::format("{} laps of {:#010x}", laps, last_lap),
                   fmt::format("a sum of {:#010x}", all_laps));
    }
    std::uint32_t lowest = 0;
    std::uint64_t width = 0;
    for (int component = 0; component < chains_.components(); ++component) {
      const Scalar* const value = followed(reference_.after_lap, component);
      if (value == nullptr) return;
      const auto [low, high] = magnitude_bits(chains_.output_type(), *value);
      lowest += low;
      width += high - low;
    }
    if (word(last_lap - lowest) > width) {
      wrong_answer(
          index, last_lap,
          fmt::format("a lap's sum from {:#010x} to {:#010x}", lowest, word(lowest + width)),
          fmt::format("{:#010x}", last_lap));
    }
  }

  /// If `expected` is null, a float need only be finite and an integer may have any value.
  void expect_scalar(std::size_t index, const Scalar* expected, std::string_view unit) const {
    const Type type = chains_.output_type();
    const std::uint32_t low = words_[index * chains_.words_per_output()];
    const std::uint64_t bits =
        chains_.words_per_output() == 1 ? low : (std::uint64_t{words_[index * 2 + 1]} << 32) | low;
    if (!is_float(type)) {
      const auto found =
          type == Type::i32 ? static_cast<std::int32_t>(low) : static_cast<std::int64_t>(bits);
      if (expected == nullptr || found == expected->integer) return;
      wrong_answer(index, low, fmt::format("{}{}", expected->integer, unit), fmt::to_string(found));
    }
    const double found =
        type == Type::f32 ? std::bit_cast<float>(low) : std::bit_cast<double>(bits);
    if (expected == nullptr) {
      if (std::isfinite(found) && low != gpu::poison) return;
      wrong_answer(index, low, "a finite number", fmt::to_string(found));
    }
    const Interval range = expected->range;
    if (range.contains(found)) return;
    wrong_answer(index, low,
                 range.low == range.high ? fmt::format("{}{}", range.low, unit)
                                         : fmt::format("{} to {}", range.low, range.high),
                 fmt::to_string(found));
  }

  const Chains& chains_;
  const ChainReference& reference_;
  const Words& words_;
  std::size_t thread_;
  /// The index of the thread's first output.
  std::size_t first_;
};

}  // namespace

ChainReference follow_all_chains(const Chains& chains, const std::vector<Value>& starts,
                                 const Operands& operands, std::uint64_t trips) {
  return follow(chains, trips, 0,
                [&](std::uint64_t steps) { return chains.advance(starts, operands, steps); });
}

ChainReference follow_timed_run(const Chains& chains, const std::vector<Value>& starts,
                                std::uint64_t trips) {
  // Thread t's chain c begins at start t + c. So the last start of thread 0 is also the start of
  // each earlier chain in some other thread. A lap's sum needs all the chains of one thread.
  const bool has_laps = chains.trips_per_lap() > 0;
  const int first = has_laps ? 0 : std::min(chains.chains, Chains::period) - 1;
  const std::vector<Value> followed(
      starts.begin() + std::ptrdiff_t{first} * chains.variables(),
      starts.begin() + std::ptrdiff_t{chains.chains} * chains.variables());
  ChainReference reference = follow(chains, trips, first, [&](std::uint64_t steps) {
    const Probe& probe = chains.probe;
    if (!probe.skip_ahead) return chains.advance(followed, probe.operands.front(), steps);
    std::vector<Value> values = followed;
    for (Value& value : values) value = probe.skip_ahead(value, static_cast<double>(steps));
    return values;
  });
  for (const Value& value : reference.at_end) {
    const auto inexact = [](const Scalar& lane) { return lane.range.low != lane.range.high; };
    if (!has_laps && std::ranges::any_of(value.lanes, inexact))
      throw std::logic_error("a chain with no laps is not exact, so it cannot prove a long run");
  }
  return reference;
}

void expect_outputs(const Chains& chains, const ChainReference& reference, const Words& words) {
  const std::size_t threads =
      words.size() / chains.outputs_per_thread() / chains.words_per_output();
  for (std::size_t thread = 0; thread < threads; ++thread)
    ThreadOutput(chains, reference, words, thread).expect_right();
}

}  // namespace gpuassay::bench
