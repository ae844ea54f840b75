#include "bench/workloads/workload.hpp"

#include <bit>

#include "bench/workloads/generate.wgsl.hpp"

namespace gpuassay::bench {

Kernel workload_kernel(const Workload& workload) {
  // A slow device stops at a short pass, which its row then says may fit in a cache.
  const Streamed streamed{.extent = workload.extent,
                          .wanted = 0,
                          .pass = [=](Workbench& bench, const gpu::Shader&,
                                      std::uint64_t bytes) { return workload.pass(bench, bytes); },
                          .heavy = workload.id,
                          .sizing = workload.sizing};
  const auto from_library = [=](Kernel kernel) {
    kernel.shader.reset();
    kernel.library = [=](const Limits& limits) {
      return workload.shaders(primitives::tuning_for(limits));
    };
    return kernel;
  };
  Kernel kernel = from_library(streamed_kernel(streamed));
  kernel.at = [=](const measure::Fields& point) {
    return from_library(streamed_at(streamed, point));
  };
  return kernel;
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
                                gpu::divide_up(array.size / 4, 256));
}

}  // namespace gpuassay::bench
