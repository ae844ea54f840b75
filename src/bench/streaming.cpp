#include "bench/streaming.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "gpuassay/error.hpp"

namespace gpuassay::bench {
namespace {

Job repeated(Workbench& bench, const StreamingBenchmark& benchmark, std::uint64_t bytes,
             std::uint64_t passes) {
  const auto make = [=, &bench] { return benchmark.pass(bench, benchmark.shader, bytes); };
  std::function<Pass()> current = [=, &bench] {
    return bench.latest(benchmark.evictable_key + std::to_string(bytes), make);
  };
  if (benchmark.evictable_key.empty()) current = [held = make()] { return held; };

  const auto check_of = [=, &bench](std::uint64_t count) {
    return bench.check_with([=, &bench](Verifier& verifier) {
      const Pass pass = current();
      RepeatedPasses(pass.commands, count, pass.setup)
          .run_checked(bench, verifier, pass.proof, {pass.output});
      pass.verify(verifier, count);
    });
  };
  const auto run = [=, &bench] {
    const Pass pass = current();
    return RepeatedPasses(pass.commands, passes, pass.setup).time(bench);
  };
  const Pass pass = current();
  Job job{.work = pass.work * static_cast<double>(passes),
          .tuned = pass.tuned,
          .run = run,
          .check = check_of(passes),
          .first_check = check_of(1),
          .demand = pass.demand,
          .on_matrix_units = pass.on_matrix_units};
  job.tuned["dispatches"] = static_cast<std::int64_t>(passes * pass.commands.size());
  if (pass.working_set) note_working_set(job, *pass.working_set);
  return job;
}

Job streaming_job(Workbench& bench, const StreamingBenchmark& benchmark, std::uint64_t blocks) {
  const std::uint64_t length = std::min(blocks, benchmark.extent(bench) / block_bytes);
  return repeated(bench, benchmark, length * block_bytes, (blocks + length / 2) / length);
}

/// Times shorter passes first, so that a pass which a driver would take for a hang never starts.
void require_short(Workbench& bench, const StreamingBenchmark& benchmark, std::uint64_t bytes) {
  constexpr std::uint64_t step = 64;
  constexpr double longest_seconds = 2;
  const std::uint64_t shorter =
      std::max(bytes / step / block_bytes, std::uint64_t{1}) * block_bytes;
  if (bytes < 4 * shorter) return;
  require_short(bench, benchmark, shorter);
  const Job job = repeated(bench, benchmark, shorter, 1);
  const auto forecast = [&] {
    return job.run().net_wall_ns() * 1e-9 * static_cast<double>(bytes) /
           static_cast<double>(shorter);
  };
  // The first run may include compiling.
  if (forecast() <= longest_seconds) return;
  if (const double seconds = forecast(); seconds > longest_seconds) {
    throw Error(
        ErrorCode::too_large,
        fmt::format("one pass would take about {:.1f} s on this device, and the limit is {} s",
                    seconds, longest_seconds));
  }
}

}  // namespace

void note_working_set(Job& job, std::uint64_t bytes) {
  job.tuned["working_set_bytes"] = static_cast<std::int64_t>(bytes);
  if (bytes < measure::past_cache_bytes) job.notes.emplace_back(measure::may_fit_in_cache);
}

KernelVariant streaming_kernel(const StreamingBenchmark& benchmark) {
  return {.shader = benchmark.shader,
          .shape = benchmark.shape,
          .sizes =
              [=](const Workbench& bench) {
                // The cap on passes ends the search for a kernel that does nothing.
                const std::uint64_t extent = benchmark.extent(bench);
                return measure::SizeRange{
                    .min_size = std::min(benchmark.min_pass_bytes, extent) / block_bytes,
                    .max_size = extent / block_bytes * 4096};
              },
          .job = [=](Workbench& bench,
                     std::uint64_t blocks) { return streaming_job(bench, benchmark, blocks); },
          .parameters = {{"size", benchmark.sizing.meaning}},
          .at = [=](const measure::Fields& point) { return streaming_at(benchmark, point); }};
}

KernelVariant fixed_kernel(const StreamingBenchmark& benchmark, std::uint64_t bytes) {
  const auto job = [=](Workbench& bench, std::uint64_t passes) {
    if (const std::uint64_t max_bytes = benchmark.extent(bench); bytes > max_bytes) {
      throw Error(
          ErrorCode::too_large,
          fmt::format("one pass is {:.3g} times as large as the device and the memory budget allow",
                      static_cast<double>(bytes) / static_cast<double>(max_bytes)));
    }
    if (passes == 1) require_short(bench, benchmark, bytes);
    return repeated(bench, benchmark, bytes, passes);
  };
  // Enough passes that the timer's step is a small part of a sample.
  return {.shader = benchmark.shader,
          .shape = benchmark.shape,
          .sizes = [](const Workbench&) { return measure::SizeRange{.max_size = 64}; },
          .job = job};
}

KernelVariant streaming_at(const StreamingBenchmark& benchmark, const measure::Fields& point) {
  const std::uint64_t asked = value_or(point, "size", 0);
  if (asked == 0) return streaming_kernel(benchmark);
  const std::uint64_t size = benchmark.sizing.fit(asked);
  if (size == 0)
    throw Error(
        ErrorCode::unsupported,
        "size is too small for this benchmark, whose size axis is: " + benchmark.sizing.meaning);
  KernelVariant kernel = fixed_kernel(benchmark, benchmark.sizing.bytes(size));
  kernel.job = [=, make = kernel.job](Workbench& bench, std::uint64_t passes) {
    Job job = make(bench, passes);
    if (size != asked) job.notes.push_back(fmt::format("size rounded down to {}", size));
    return job;
  };
  return kernel;
}

std::uint64_t window_at(const measure::Fields& point, std::uint64_t min_bytes,
                        std::int64_t otherwise) {
  const std::uint64_t window = value_or(point, "size", otherwise);
  if (window < min_bytes || !std::has_single_bit(window))
    throw Error(ErrorCode::unsupported,
                fmt::format("size must be a power of two, at least {}", min_bytes));
  return window;
}

Pass tile_sum_pass(Workbench& bench, const gpu::Shader& shader, std::uint64_t bytes,
                   std::uint64_t tile_bytes, std::uint64_t tiles_per_workgroup) {
  const std::uint64_t tiles = bytes / tile_bytes;
  const gpu::Bytes sums = bench.target().slice(0, tiles, 4);
  return {.commands = {bench.device().prepare(shader, {word(tiles)}, {sums, bench.source()},
                                              base::divide_up(tiles, tiles_per_workgroup))},
          .work = static_cast<double>(bytes),
          .working_set = bytes,
          .output = sums,
          .verify = [=, &bench](Verifier& verifier, std::uint64_t /*passes*/) {
            verifier.expect_equal(sums, bench.source_sums(tile_bytes / 4));
          }};
}

}  // namespace gpuassay::bench
