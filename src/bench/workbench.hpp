#pragma once

#include <any>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "gpu/device.hpp"
#include "gpu/stopwatch.hpp"
#include "measure/timer.hpp"

namespace gpuassay::bench {

using gpu::word;
using Words = std::vector<std::uint32_t>;

/// The pattern repeats after this many groups of four words. A prime, so that no indexing mistake
/// by a power of two lands on an equal word, and 64 KiB long, far past what memory compression
/// sees.
inline constexpr std::uint64_t pattern_period = 4093;

/// One period of the incompressible words that `pattern` in helpers.wgsl gives for `seed`.
Words pattern(std::uint32_t seed);

/// A shader whose template may place the functions of helpers.wgsl with `{{ helpers }}`.
gpu::Shader probe_shader(gpu::ShaderTemplate source, std::string label,
                         std::map<std::string, gpu::ShaderValue> values = {});

/// Throws device_incorrect at the first word that differs. `expected` is at least as long.
void expect_words(std::span<const std::uint32_t> found, std::span<const std::uint32_t> expected);

/// Throws device_incorrect for element `index`, whose low word holds `bits`.
[[noreturn]] void wrong_answer(std::uint64_t index, std::uint32_t bits, const std::string& expected,
                               const std::string& found);

/// What all benchmarks share: the device, the large buffers, and the means to check an output that
/// is too large to read back.
class Workbench {
 public:
  /// Takes two fifths of `budget` for each large buffer, or less if the device allows no more.
  /// What benchmarks hold for themselves at one time stays under half of one such buffer.
  Workbench(gpu::Device device, std::uint64_t budget, std::uint32_t seed);

  /// The shaders that its own methods use.
  static std::vector<gpu::Shader> shaders();

  const gpu::Device& device() const { return device_; }
  std::uint32_t seed() const { return seed_; }

  /// Holds pattern(seed()) over and over. Nothing writes it.
  const gpu::Bytes& source() const { return source_; }
  /// As large as the source, for any benchmark to write. It keeps nothing between runs.
  const gpu::Bytes& target() const { return target_; }

  /// What the source holds at `index`, and the wrapping sum of `count` words from `first`.
  std::uint32_t source_word(std::uint64_t index) const {
    return pattern_[index % (4 * pattern_period)];
  }
  std::uint32_t source_sum(std::uint64_t first, std::uint64_t count) const;
  /// The sums of the source's first `count` runs of `length` words.
  Words source_sums(std::uint64_t length, std::uint64_t count = pattern_period) const;

  /// Throws too_large if the large buffers are smaller than `bytes`.
  void require_room(std::uint64_t bytes) const;

  /// What `make` gives, made once for each `key`: for what is too dear to make at each size.
  template <class Make>
  auto shared(const std::string& key, const Make& make) {
    std::any& slot = shared_[key];
    if (!slot.has_value()) slot = make();
    return std::any_cast<decltype(make())>(slot);
  }

  /// Like `shared`, for what is too large for all to be held: only the latest is kept.
  template <class Make>
  auto latest(const std::string& key, const Make& make) {
    if (latest_.first != key) {
      latest_ = {};
      latest_ = {key, make()};
    }
    return std::any_cast<decltype(make())>(latest_.second);
  }

  /// Writes the source's words, or the poison word, to `bytes`.
  gpu::Dispatch fill(const gpu::Bytes& bytes, bool poison) const;
  /// Writes a word that is not 0.
  gpu::Dispatch fill_with(const gpu::Bytes& bytes, std::uint32_t value) const;

  /// A function that submits `untimed`, then times `commands`.
  std::function<measure::Timing()> timed(gpu::Commands commands, gpu::Commands untimed = {}) const;

  /// Fills `output` with the poison word, then runs `commands`.
  void run_poisoned(const gpu::Commands& commands, const gpu::Bytes& output) const;

  /// Hands the first `period` words of `output` to `verify`, then has the device show that all the
  /// rest repeat them bit for bit, each period `rise` higher than the one before.
  void check_periodic(const gpu::Bytes& output, std::uint64_t period,
                      const std::function<void(const Words&)>& verify,
                      std::uint32_t rise = 0) const;

  /// Checks that `output` holds `expected` over and over.
  void check_equal(const gpu::Bytes& output, std::span<const std::uint32_t> expected,
                   std::uint32_t rise = 0) const;

 private:
  gpu::Device device_;
  gpu::Stopwatch stopwatch_;

  std::uint32_t seed_;
  gpu::Bytes source_;
  gpu::Bytes target_;
  Words pattern_;
  Words sums_before_;
  double overhead_ns_ = 0;
  std::map<std::string, std::any> shared_;
  std::pair<std::string, std::any> latest_;
};

}  // namespace gpuassay::bench
