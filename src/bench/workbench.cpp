#include "bench/workbench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "bench/fill.wgsl.hpp"
#include "bench/helpers.wgsl.hpp"
#include "bench/periodic.wgsl.hpp"
#include "bench/repeated_passes.hpp"
#include "gpu/staging.hpp"
#include "gpuassay/error.hpp"
#include "primitives/engine.hpp"

namespace gpuassay::bench {
namespace {

using base::mebibyte;

constexpr std::int64_t helper_threads = 128;
constexpr std::int64_t tile_words = helper_threads * 128;

gpu::Shader tiled(gpu::ShaderTemplate source) {
  return probe_shader(source, "", {{"threads", helper_threads}, {"tile", tile_words}});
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

Workbench::Workbench(gpu::Device device, std::uint64_t budget, std::uint32_t seed)
    : device_(std::move(device)),
      context_(std::make_shared<primitives::Engine>(device_)),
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
      // A back end may report a failed allocation only at a wait.
      device_.wait();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_memory || mebibytes < 16) throw;
      source_ = target_ = {};
      mebibytes /= 2;
    }
  }
  staging_ = gpu::make_staging(device_, std::min(source_.size / 32, 8 * mebibyte),
                               gpu::Direction::download);
  device_.precompile(shaders());
  device_.submit({fill_with_pattern(source_), fill_with(target_, gpu::poison)});
  measure_overhead();
  measure_clock_steps();
}

void Workbench::measure_clock_steps() {
  const gpu::Commands small_work{fill_with(target_.slice(0, 4), gpu::poison)};
  std::vector<gpu::Elapsed> timings(9);
  std::ranges::generate(timings, [&] { return stopwatch_.time(small_work); });
  const auto start = std::chrono::steady_clock::now();
  const auto now_ns = [&] {
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
        .count();
  };
  clock_steps_ = {measure::step_of_clock(now_ns), stopwatch_.timestamp_step_ns(timings)};
}

void Workbench::use_self_check(const SelfCheck& verdict) {
  context_ = Context(std::make_shared<primitives::Engine>(device_, verdict));
}

void Workbench::measure_overhead() {
  // The shortest time is kept, so that taking it off a wall-clock time cannot flatter the device.
  for (int i = 0; i < 8; ++i) overhead_ns_ = std::min(overhead_ns_, stopwatch_.time({}).wall_ns);
}

std::uint32_t Workbench::source_sum(std::uint64_t first, std::uint64_t count) const {
  const auto before = [&](std::uint64_t index) {
    return word(index / (4 * pattern_period) * sums_before_.back()) +
           sums_before_[word(index % (4 * pattern_period))];
  };
  return before(first + count) - before(first);
}

Words Workbench::source_sums(std::uint64_t length, std::uint64_t count) const {
  Words sums(base::host_size(count));
  for (std::size_t i = 0; i < count; ++i) sums[i] = source_sum(i * length, length);
  return sums;
}

void Workbench::require_room(std::uint64_t bytes) const {
  if (bytes <= source_.size) return;
  throw Error(ErrorCode::too_large,
              fmt::format("needs a buffer of {} MiB; the device and the memory budget allow {} MiB",
                          base::divide_up(bytes, mebibyte), source_.size / mebibyte));
}

std::vector<gpu::Shader> Workbench::shaders() {
  return {tiled(wgsl::fill), tiled(wgsl::periodic), witness_shader()};
}

gpu::Dispatch Workbench::over_words(gpu::ShaderTemplate shader, const Words& parameters,
                                    const std::vector<gpu::Bytes>& buffers) const {
  return device_.prepare(tiled(shader), parameters, buffers,
                         base::divide_up(buffers.front().size, 4 * tile_words));
}

gpu::Dispatch Workbench::fill_with(const gpu::Bytes& bytes, std::uint32_t value) const {
  return over_words(wgsl::fill, {seed_, value}, {bytes});
}

measure::Timing Workbench::time(const gpu::Commands& commands, const gpu::Commands& untimed) const {
  if (!untimed.empty()) device_.submit(untimed);
  const gpu::Elapsed elapsed = stopwatch_.time(commands);
  return {elapsed.wall_ns, elapsed.timestamp_ns, overhead_ns_,
          device_.runtime_delay_ns(commands.size())};
}

std::function<measure::Timing()> Workbench::timed(gpu::Commands commands,
                                                  gpu::Commands untimed) const {
  return [this, commands = std::move(commands), untimed = std::move(untimed)] {
    return time(commands, untimed);
  };
}

std::function<void()> Workbench::check_with(std::function<void(Verifier&)> steps) const {
  return [this, steps = std::move(steps)] {
    Verifier verifier(*this, {device_, staging_});
    steps(verifier);
    verifier.reads_.finish();
  };
}

}  // namespace gpuassay::bench
