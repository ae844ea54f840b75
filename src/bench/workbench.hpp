#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "gpu/device.hpp"
#include "gpu/stopwatch.hpp"
#include "measure/timer.hpp"

namespace gpuassay::bench {

using Words = std::vector<std::uint32_t>;

/// The pattern repeats after this many groups of four words. A prime, so that no indexing mistake
/// by a power of two lands on an equal word, and 1 MiB long, far past what memory compression sees.
inline constexpr std::uint64_t pattern_period = 65521;

/// One period of the incompressible words that `pattern` in pattern.wgsl gives for `seed`.
Words pattern(std::uint32_t seed);

/// Throws device_incorrect for element `index`, whose low word holds `bits`.
[[noreturn]] void wrong_answer(std::uint64_t index, std::uint32_t bits, const std::string& expected,
                               const std::string& found);

/// What all benchmarks share: the device, the large buffers, and the means to check an output that
/// is too large to read back.
class Workbench {
 public:
  /// Takes two fifths of `budget` for each large buffer, or less if the device allows no more.
  Workbench(gpu::Device device, std::uint64_t budget, std::uint32_t seed);

  /// The shaders that its own methods use.
  static std::vector<gpu::Shader> shaders();

  const gpu::Device& device() const { return device_; }
  std::uint32_t seed() const { return seed_; }

  /// Holds pattern(seed()) over and over. Nothing writes it.
  const gpu::Bytes& source() const { return source_; }
  /// As large as the source, for any benchmark to write. It keeps nothing between runs.
  const gpu::Bytes& target() const { return target_; }

  /// A function that times `commands`.
  std::function<measure::Timing()> timed(gpu::Commands commands) const;

  /// Fills `output` with the poison word, then runs `commands`.
  void run_poisoned(const gpu::Commands& commands, const gpu::Bytes& output) const;

  /// Hands the first `period` words of `output` to `verify`, then has the device show that all the
  /// rest repeat them bit for bit.
  void check_periodic(const gpu::Bytes& output, std::uint64_t period,
                      const std::function<void(const Words&)>& verify) const;

  /// Checks that `output` holds `expected` over and over.
  void check_equal(const gpu::Bytes& output, std::span<const std::uint32_t> expected) const;

 private:
  gpu::Dispatch fill(const gpu::Bytes& bytes, bool poison) const;

  gpu::Device device_;
  gpu::Stopwatch stopwatch_;
  std::uint32_t seed_;
  gpu::Bytes source_;
  gpu::Bytes target_;
};

}  // namespace gpuassay::bench
