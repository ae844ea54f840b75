// Checking what a benchmark wrote.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "gpu/read_queue.hpp"

namespace gpuassay::bench {

using gpu::word;
using Words = std::vector<std::uint32_t>;

class Workbench;

/// Throws device_incorrect at the first word that differs. `expected` must be at least as long as
/// `found`.
void expect_words(std::span<const std::uint32_t> found, std::span<const std::uint32_t> expected);

/// Throws device_incorrect for element `index` of an output, whose low word holds `bits`.
[[noreturn]] void wrong_answer(std::uint64_t index, std::uint32_t bits, const std::string& expected,
                               const std::string& found);

/// The steps of one check. Each step sees the output as it is at that point, but the host judges
/// them all at the end, so that a check waits for the device only once. A step's function must
/// therefore capture by value.
///
/// Only Workbench::check_with makes a Verifier, and it always judges the steps.
class Verifier {
 public:
  /// Throws device_incorrect if the words are wrong.
  using Judge = std::function<void(const Words&)>;

  /// Fills `output` with the poison word, then runs `commands`.
  void run_poisoned(const gpu::Commands& commands, const gpu::Bytes& output) const;

  /// Hands all of `output` to `judge`.
  void expect(const gpu::Bytes& output, Judge judge);

  /// For an output that is too large to read back. Hands its first `period` words to `judge`, and
  /// has the device show that the rest repeats them bit for bit, each period `rise` higher than the
  /// one before.
  void expect_periodic(const gpu::Bytes& output, std::uint64_t period, Judge judge,
                       std::uint32_t rise = 0);

  /// Requires `output` to be repeats of `expected`, with `rise` added to every word at each repeat.
  void expect_equal(const gpu::Bytes& output, Words expected, std::uint32_t rise = 0);

 private:
  friend class Workbench;

  Verifier(const Workbench& bench, gpu::ReadQueue reads)
      : bench_(bench), reads_(std::move(reads)) {}

  const Workbench& bench_;
  gpu::ReadQueue reads_;
};

}  // namespace gpuassay::bench
