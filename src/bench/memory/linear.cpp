// Device memory bandwidth: one pass over a working set far larger than any cache.
#include <fmt/format.h>

#include "bench/families.hpp"
#include "bench/memory/read.wgsl.hpp"
#include "bench/memory/write.wgsl.hpp"
#include "bench/streaming.hpp"

namespace gpuassay::bench {
namespace {

enum class Mode { read, write, copy };

struct LinearShape {
  std::int64_t threads;
  std::int64_t items;

  std::uint64_t tile_bytes() const { return threads * items * 16; }
};

Pass write_pass(Workbench& bench, const gpu::Shader& shader, std::uint64_t bytes, LinearShape shape,
                bool copies) {
  const std::uint64_t tiles = bytes / shape.tile_bytes();
  const std::uint32_t seed = copies ? bench.seed() : ~bench.seed();
  const gpu::Bytes output = bench.target().slice(0, bytes);
  std::vector buffers{output};
  if (copies) buffers.push_back(bench.source());
  const std::uint64_t moved = bytes * buffers.size();
  return {.commands = {bench.device().prepare(shader, {word(tiles), seed}, buffers, tiles)},
          .work = static_cast<double>(moved),
          .working_set = moved,
          .output = output,
          .verify = [=](Verifier& verifier, std::uint64_t /*passes*/) {
            verifier.expect_equal(output, pattern(seed));
          }};
}

StreamingBenchmark linear_pass(const std::string& id, Mode mode, LinearShape shape) {
  const std::uint64_t tile = shape.tile_bytes();
  return {.shader = probe_shader(mode == Mode::read ? wgsl::read : wgsl::write, id,
                                 {{"threads", shape.threads},
                                  {"items", shape.items},
                                  {"copies", mode == Mode::copy},
                                  {"wraps", false}}),
          .shape = {{"workgroup_size", shape.threads}, {"vectors_per_thread", shape.items}},
          .pass =
              [=](Workbench& bench, const gpu::Shader& shader, std::uint64_t bytes) {
                bytes = std::max(tile, bytes / tile * tile);
                return mode == Mode::read
                           ? tile_sum_pass(bench, shader, bytes, tile)
                           : write_pass(bench, shader, bytes, shape, mode == Mode::copy);
              },
          .sizing = {"Bytes of the array, in multiples of the bytes that one workgroup handles",
                     [=](std::uint64_t size) { return size / tile * tile; }}};
}

Definition linear(const std::string& id, std::string group, std::string summary, Mode mode,
                  const std::vector<LinearShape>& shapes) {
  Definition benchmark{.id = id,
                       .group = std::move(group),
                       .unit = "B/s",
                       .summary = std::move(summary),
                       .counted = "Bytes read plus bytes written.",
                       .checked = "Every word must equal the seeded, incompressible pattern."};
  if (mode == Mode::write) benchmark.counted = "Bytes written. Computing the words is not counted.";
  if (mode == Mode::read) {
    benchmark.counted = "Bytes read. The one word that each workgroup writes is not counted.";
    benchmark.checked =
        "Each workgroup sums the words that it reads, and every sum must equal the host's.";
  }
  for (const LinearShape shape : shapes)
    benchmark.kernels.push_back(streaming_kernel(linear_pass(id, mode, shape)));
  KernelVariant& first = benchmark.kernels.front();
  first.parameters.insert(first.parameters.end(),
                          {workgroup_size_parameter,
                           {"vectors_per_thread", "Vectors of 16 bytes for each thread", 256}});
  first.at = [=, usual = shapes.front()](const measure::Fields& point) {
    const LinearShape shape{value_or(point, "workgroup_size", usual.threads),
                            value_or(point, "vectors_per_thread", usual.items)};
    return with_workgroup_size(streaming_at(linear_pass(id, mode, shape), point), shape.threads);
  };
  return benchmark;
}

}  // namespace

std::vector<Definition> linear_memory_probes() {
  const std::vector<LinearShape> write_shapes{{256, 1}, {128, 2}, {256, 8}};
  return {
      linear("read-linear", "memory", "Reading device memory in order", Mode::read,
             {{256, 8}, {256, 2}, {64, 32}}),
      linear("write-linear", "memory", "Writing device memory in order", Mode::write, write_shapes),
      linear("copy-linear", "memory", "Copying device memory in a shader", Mode::copy,
             write_shapes)};
}

std::vector<Definition> workgroup_size_probes() {
  std::vector<Definition> all;
  for (const std::int64_t threads : {64, 128, 256}) {
    all.push_back(linear(fmt::format("workgroup-{}", threads), "workgroup-size",
                         fmt::format("Copying one vector per thread, in workgroups of {}", threads),
                         Mode::copy, {{threads, 1}}));
  }
  return all;
}

}  // namespace gpuassay::bench
