#include "bench/workloads/workload.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "bench/workloads/generate.wgsl.hpp"
#include "primitives/call.hpp"

namespace gpuassay::bench {

KernelVariant workload_kernel(const Workload& workload) {
  // There is no minimum pass, so a slow device stops at a short pass. Its row then notes that the
  // data may fit in a cache.
  const StreamingBenchmark benchmark{
      .extent = workload.extent,
      .min_pass_bytes = 0,
      .pass = [=](Workbench& bench, const gpu::Shader&,
                  std::uint64_t bytes) { return workload.pass(bench, bytes); },
      .evictable_key = workload.id,
      .sizing = workload.sizing};
  const auto from_library = [=](KernelVariant kernel) {
    kernel.shader.reset();
    kernel.library = workload.shaders;
    kernel.rehearse = workload.rehearse;
    return kernel;
  };
  KernelVariant kernel = from_library(streaming_kernel(benchmark));
  kernel.at = [=](const measure::Fields& point) {
    return from_library(streaming_at(benchmark, point));
  };
  return kernel;
}

gpu::Commands recorded(const Context& context, const std::function<void(Batch&)>& calls) {
  Batch batch(context);
  if (calls) calls(batch);
  return batch.recording().commands;
}

void require_close(std::uint64_t index, float found, double expected, double bound) {
  const auto bits = std::bit_cast<std::uint32_t>(found);
  if (bits != gpu::poison && std::abs(found - expected) <= bound) return;
  wrong_answer(index, bits, fmt::format("{:.9g} within {:.2g}", expected, bound),
               fmt::to_string(found));
}

std::uint64_t own_array_bytes(const Workbench& bench) {
  return std::bit_floor(bench.source().size / 8);
}

gpu::Shader generator(const std::string& expression) {
  return {wgsl::generate, {{"expression", expression}}};
}

gpu::Dispatch generate(const Workbench& bench, const gpu::Shader& generator,
                       const gpu::Bytes& array, const Words& table, std::uint32_t a,
                       std::uint32_t b) {
  return bench.device().prepare(generator, {word(table.size()), a, b},
                                {array, bench.device().upload(table)},
                                base::divide_up(array.size / 4, 256));
}

}  // namespace gpuassay::bench
