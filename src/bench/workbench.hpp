#pragma once

#include <any>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "bench/verifier.hpp"
#include "gpu/stopwatch.hpp"
#include "measure/timer.hpp"

namespace gpuassay::bench {

/// Benchmarks' inputs repeat after this many groups of four words. It is a prime, so that no
/// indexing mistake by a power of two lands on an equal word. One period is 64 KiB long, far more
/// than memory compression looks at.
inline constexpr std::uint64_t pattern_period = 4093;

/// One period of the incompressible words that `pattern` in helpers.wgsl gives for `seed`.
Words pattern(std::uint32_t seed);

/// A shader whose template may place the functions of helpers.wgsl with `{{ helpers }}`.
gpu::Shader probe_shader(gpu::ShaderTemplate source, std::string label,
                         std::map<std::string, gpu::ShaderValue> values = {});

/// What all the benchmarks of a run share: the device, two large buffers, the stopwatch and the
/// means to check an output.
class Workbench {
 public:
  /// Takes two fifths of `budget` for each large buffer, or less if the device allows no more. The
  /// memory that benchmarks allocate for themselves stays under half of one such buffer at any
  /// time.
  Workbench(gpu::Device device, std::uint64_t budget, std::uint32_t seed);

  /// Spares `context()` a self-check of its own.
  void use_self_check(const SelfCheck& verdict);

  /// The shaders that filling and checking use.
  static std::vector<gpu::Shader> shaders();

  const gpu::Device& device() const { return device_; }
  /// The public API on the same device, with scratch memory of its own.
  const Context& context() const { return context_; }
  std::uint32_t seed() const { return seed_; }

  /// The large input buffer. It holds repeats of pattern(seed()), and is never written again.
  const gpu::Bytes& source() const { return source_; }
  /// The large output buffer, the same size as the source. Any benchmark may write it, so its
  /// contents do not last from one run to the next.
  const gpu::Bytes& target() const { return target_; }

  /// The word of the source at `index`.
  std::uint32_t source_word(std::uint64_t index) const {
    return pattern_[word(index % (4 * pattern_period))];
  }
  /// The wrapping sum of `count` words of the source, from `first` on.
  std::uint32_t source_sum(std::uint64_t first, std::uint64_t count) const;
  /// The sums of the source's first `count` runs of `length` words.
  Words source_sums(std::uint64_t length, std::uint64_t count = pattern_period) const;

  /// Throws too_large if the large buffers are smaller than `bytes`.
  void require_room(std::uint64_t bytes) const;

  /// Caches the result of `make` under `key`. This is for data that takes too long to rebuild at
  /// each step of calibration. A call with another `size` replaces the key's value.
  template <class Make>
  auto shared(const std::string& key, const Make& make, std::uint64_t size = 0) {
    auto& [value, its_size] = shared_[key];
    if (!value.has_value() || its_size != size) value = make();
    its_size = size;
    return std::any_cast<decltype(make())>(value);
  }

  /// Like `shared`, but for values that hold much memory: only the latest key's value is kept,
  /// with the scratch memory that it has used.
  template <class Make>
  auto latest(const std::string& key, const Make& make) {
    if (!latest_.has_value() || latest_key_ != key) {
      latest_.reset();
      context_.release_scratch();
      latest_ = make();
      latest_key_ = key;
    }
    return std::any_cast<decltype(make())>(latest_);
  }

  /// A dispatch of one of shaders(), over every word of the first of `buffers`.
  gpu::Dispatch over_words(gpu::ShaderTemplate shader, const Words& parameters,
                           const std::vector<gpu::Bytes>& buffers) const;
  /// Writes the same words to `bytes` as the source holds.
  gpu::Dispatch fill_with_pattern(const gpu::Bytes& bytes) const { return fill_with(bytes, 0); }
  /// Writes `value` to every word. `value` must not be 0, which selects the pattern instead.
  gpu::Dispatch fill_with(const gpu::Bytes& bytes, std::uint32_t value) const;

  /// Times empty submits again. Call it if the host was busy when the workbench was made.
  void measure_overhead();

  const measure::ClockSteps& clock_steps() const { return clock_steps_; }

  /// Submits `untimed`, then times `commands`.
  measure::Timing time(const gpu::Commands& commands, const gpu::Commands& untimed = {}) const;
  /// Returns a function that calls `time` with these commands.
  std::function<measure::Timing()> timed(gpu::Commands commands, gpu::Commands untimed = {}) const;

  /// Returns a function that runs `steps`, and throws device_incorrect if any step fails.
  std::function<void()> check_with(std::function<void(Verifier&)> steps) const;

 private:
  void measure_clock_steps();

  gpu::Device device_;
  Context context_;
  gpu::Stopwatch stopwatch_;

  std::uint32_t seed_;
  gpu::Bytes source_;
  gpu::Bytes target_;
  /// The staging buffer through which checks read outputs back.
  gpu::Bytes staging_;
  Words pattern_;
  /// Prefix sums of `pattern_`: element i is the sum of the first i words.
  Words sums_before_;
  /// The wall-clock time of an empty submit.
  double overhead_ns_ = std::numeric_limits<double>::infinity();
  measure::ClockSteps clock_steps_;
  std::map<std::string, std::pair<std::any, std::uint64_t>> shared_;
  std::string latest_key_;
  std::any latest_;
};

}  // namespace gpuassay::bench
