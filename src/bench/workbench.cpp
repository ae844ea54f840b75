#include "bench/workbench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "bench/fill.wgsl.hpp"
#include "bench/helpers.wgsl.hpp"
#include "bench/periodic.wgsl.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::bench {
namespace {

constexpr std::uint64_t mebibyte = 1 << 20;
constexpr std::int64_t helper_threads = 128;
constexpr std::int64_t tile_words = helper_threads * 128;

gpu::Shader tiled(gpu::ShaderTemplate source) {
  return probe_shader(source, "", {{"threads", helper_threads}, {"tile", tile_words}});
}

std::uint64_t tiles_of(const gpu::Bytes& bytes) {
  return gpu::divide_up(bytes.size / 4, tile_words);
}

[[noreturn]] void wrong_word(std::uint64_t index, std::uint32_t expected, std::uint32_t found) {
  wrong_answer(index, found, fmt::format("{:#010x}", expected), fmt::format("{:#010x}", found));
}

}  // namespace

Words pattern(std::uint32_t seed) {
  Words words;
  words.reserve(pattern_period * 4);
  for (std::uint32_t index = 0; index < pattern_period; ++index) {
    std::uint32_t h = (index + seed) * 0x9e3779b1U;
    h = (h ^ (h >> 15)) * 0x2c1b3c6dU;
    h ^= h >> 13;
    for (const std::uint32_t factor : {0x297a2d39U, 0x85ebca6bU, 0xc2b2ae35U, 0x27d4eb2fU}) {
      words.push_back(h * factor);
    }
  }
  return words;
}

gpu::Shader probe_shader(gpu::ShaderTemplate source, std::string label,
                         std::map<std::string, gpu::ShaderValue> values) {
  if (source.text.find("{{ helpers }}") != std::string_view::npos) {
    values["helpers"] =
        fmt::format("const PATTERN_PERIOD = {}u;\n\n{}", pattern_period, wgsl::helpers.text);
  }
  return {source, std::move(values), std::move(label)};
}

void expect_words(std::span<const std::uint32_t> found, std::span<const std::uint32_t> expected) {
  const auto [word, wanted] = std::ranges::mismatch(found, expected);
  if (word != found.end()) wrong_word(word - found.begin(), *wanted, *word);
}

void wrong_answer(std::uint64_t index, std::uint32_t bits, const std::string& expected,
                  const std::string& found) {
  throw Error(ErrorCode::device_incorrect,
              bits == gpu::poison
                  ? fmt::format("output {} was never written (expected {})", index, expected)
                  : fmt::format("output {} has a wrong value (expected {}, found {})", index,
                                expected, found));
}

Workbench::Workbench(gpu::Device device, std::uint64_t budget, std::uint32_t seed)
    : device_(std::move(device)),
      stopwatch_(device_),
      seed_(seed),
      pattern_(pattern(seed)),
      sums_before_(pattern_.size() + 1) {
  std::partial_sum(pattern_.begin(), pattern_.end(), sums_before_.begin() + 1);
  const Limits& limits = device_.adapter().limits;
  // Shaders index bytes and words with 32 bits.
  std::uint64_t mebibytes = std::min({budget / 5 * 2, limits.storage_binding_bytes,
                                      limits.buffer_bytes, 2047 * mebibyte}) /
                            mebibyte;
  while (target_.size == 0) {
    try {
      source_ = device_.allocate(mebibytes, mebibyte);
      target_ = device_.allocate(mebibytes, mebibyte);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_memory || mebibytes < 16) throw;
      source_ = {};
      mebibytes /= 2;
    }
  }
  device_.submit({fill(source_, false), fill(target_, true)});

  // The least, so that taking it off a wall-clock time cannot flatter the device.
  std::array<double, 16> empty_submits{};
  std::ranges::generate(empty_submits, [&] { return stopwatch_.time({}).wall_ns; });
  overhead_ns_ = std::ranges::min(empty_submits);
}

std::uint32_t Workbench::source_sum(std::uint64_t first, std::uint64_t count) const {
  const auto before = [&](std::uint64_t word) {
    return static_cast<std::uint32_t>(word / (4 * pattern_period) * sums_before_.back()) +
           sums_before_[word % (4 * pattern_period)];
  };
  return before(first + count) - before(first);
}

Words Workbench::source_sums(std::uint64_t length, std::uint64_t count) const {
  Words sums(count);
  for (std::uint64_t i = 0; i < count; ++i) sums[i] = source_sum(i * length, length);
  return sums;
}

void Workbench::require_room(std::uint64_t bytes) const {
  if (bytes <= source_.size) return;
  throw Error(ErrorCode::too_large,
              fmt::format("needs a buffer of {} MiB; the device and the memory budget allow {} MiB",
                          gpu::divide_up(bytes, mebibyte), source_.size / mebibyte));
}

std::vector<gpu::Shader> Workbench::shaders() { return {tiled(wgsl::fill), tiled(wgsl::periodic)}; }

gpu::Dispatch Workbench::fill(const gpu::Bytes& bytes, bool poison) const {
  return fill_with(bytes, poison ? gpu::poison : 0);
}

gpu::Dispatch Workbench::fill_with(const gpu::Bytes& bytes, std::uint32_t value) const {
  return device_.prepare(tiled(wgsl::fill), {seed_, value}, {bytes}, tiles_of(bytes));
}

std::function<measure::Timing()> Workbench::timed(gpu::Commands commands,
                                                  gpu::Commands untimed) const {
  return [this, commands = std::move(commands), untimed = std::move(untimed)] {
    if (!untimed.empty()) device_.submit(untimed);
    const gpu::Elapsed elapsed = stopwatch_.time(commands);
    return measure::Timing{elapsed.wall_ns, elapsed.timestamp_ns, overhead_ns_};
  };
}

void Workbench::run_poisoned(const gpu::Commands& commands, const gpu::Bytes& output) const {
  gpu::Commands all{fill(output, true)};
  all.insert(all.end(), commands.begin(), commands.end());
  device_.submit(all);
}

void Workbench::check_periodic(const gpu::Bytes& output, std::uint64_t period,
                               const std::function<void(const Words&)>& verify,
                               std::uint32_t rise) const {
  const std::uint64_t count = output.size / 4;
  const Words first = device_.download(output.slice(0, std::min(period, count), 4));
  verify(first);
  if (count <= period) return;

  const gpu::Bytes verdict = device_.upload(Words{0, 0xffffffff});
  device_.submit({device_.prepare(tiled(wgsl::periodic), {word(period), rise}, {output, verdict},
                                  tiles_of(output))});
  const Words found = device_.download(verdict);
  if (const std::uint64_t index = found[1]; index < count) {
    wrong_word(index, first[index % period] + word(index / period) * rise,
               device_.download(output.slice(index, 1, 4)).front());
  }
  if (found[0] != count) {
    throw Error(ErrorCode::device_incorrect,
                fmt::format("the device compared {} of {} output words", found[0], count));
  }
}

void Workbench::check_equal(const gpu::Bytes& output, std::span<const std::uint32_t> expected,
                            std::uint32_t rise) const {
  check_periodic(
      output, expected.size(), [&](const Words& words) { expect_words(words, expected); }, rise);
}

}  // namespace gpuassay::bench
