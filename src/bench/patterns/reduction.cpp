// Segment sums, three ways.
#include "bench/families.hpp"
#include "bench/patterns/reduction.wgsl.hpp"
#include "bench/streaming.hpp"

namespace gpuassay::bench {
namespace {

Definition reduction(const std::string& method, std::string summary,
                     std::vector<Feature> needs = {}) {
  const std::string id = "reduction-" + method;
  return {.id = id,
          .group = "reduction",
          .unit = "B/s",
          .needs = std::move(needs),
          .summary = std::move(summary),
          .counted = "Bytes read. Writing each segment's sum is not counted.",
          .checked = "Every sum must equal the host's.",
          .kernels = {streaming_kernel(
              {.shader = probe_shader(wgsl::reduction, id, {{"method", method}}),
               .pass = [=](Workbench& bench, const gpu::Shader& shader, std::uint64_t bytes) {
                 return tile_sum_pass(bench, shader, bytes, 4096, method == "serial" ? 64 : 1);
               }})}};
}

}  // namespace

std::vector<Definition> reduction_probes() {
  return {reduction("serial", "Sums of 1024 words, each by a single thread"),
          reduction("workgroup", "Sums of 1024 words, each by a tree in workgroup memory"),
          reduction("subgroup", "Sums of 1024 words, each by subgroupAdd", {Feature::subgroups})};
}

}  // namespace gpuassay::bench
