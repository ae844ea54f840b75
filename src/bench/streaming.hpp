// Benchmarks that make one pass over some bytes. Calibration first lengthens the pass, and then
// repeats it.
#pragma once

#include "bench/definition.hpp"
#include "bench/repeated_passes.hpp"

namespace gpuassay::bench {

/// A pass covers a whole number of blocks of this size. Every kernel's tile, the bytes that one
/// workgroup handles, divides a block.
inline constexpr std::uint64_t block_bytes = 256 << 10;

struct Pass {
  gpu::Commands commands;
  /// The work of one pass, in the benchmark's unit.
  double work = 0;
  /// The bytes that the pass touches. Set only if the benchmark is meant to measure device memory
  /// rather than a cache.
  std::optional<std::uint64_t> working_set{};
  gpu::Bytes output{};
  PassProof proof = PassProof::same_output;
  /// Makes the input before every sample, outside the timed span.
  gpu::Commands setup{};
  /// Checks the output as it should be after the setup and `passes` passes.
  std::function<void(Verifier&, std::uint64_t passes)> verify;
  measure::Fields tuned{};
  std::optional<measure::OperationsAndBytes> demand{};
  bool on_matrix_units = false;
};

/// How a benchmark interprets the `size` axis of a sweep.
struct Sizing {
  std::string meaning = "Bytes of one pass, in steps of 256 KiB";
  /// Rounds a requested size down to a size that can run. Returns 0 if the request is too small.
  std::function<std::uint64_t(std::uint64_t)> fit = [](std::uint64_t size) {
    return size / block_bytes * block_bytes;
  };
  std::function<std::uint64_t(std::uint64_t)> bytes = [](std::uint64_t size) { return size; };
};

struct StreamingBenchmark {
  gpu::Shader shader;
  measure::Fields shape{};
  /// The bytes of the longest pass.
  std::function<std::uint64_t(const Workbench&)> extent = [](const Workbench& bench) {
    return bench.source().size;
  };
  /// A shorter pass would measure something else, such as a cache. Calibration therefore lengthens
  /// the pass to at least this many bytes, or to `extent` if that is less.
  std::uint64_t min_pass_bytes = ~std::uint64_t{0};
  std::function<Pass(Workbench&, const gpu::Shader&, std::uint64_t bytes)> pass;
  /// If set, the pass's buffers may be freed between samples and are rebuilt on demand.
  std::string evictable_key{};
  Sizing sizing{};
};

KernelVariant streaming_kernel(const StreamingBenchmark& benchmark);
/// A kernel whose passes have the `size` in `point`. With no `size`, calibration picks the length.
KernelVariant streaming_at(const StreamingBenchmark& benchmark, const measure::Fields& point);
/// A kernel whose passes cover exactly `bytes`. Calibration picks only the number of passes.
KernelVariant fixed_kernel(const StreamingBenchmark& benchmark, std::uint64_t bytes);

/// Returns the `size` in `point`, or `otherwise`, as the bytes of a window: the part of a buffer
/// that a kernel keeps revisiting. Throws unsupported unless it is a power of two and at least
/// `min_bytes`.
std::uint64_t window_at(const measure::Fields& point, std::uint64_t min_bytes,
                        std::int64_t otherwise);

/// Records the memory that a job touches, with a caution if a cache might hold it.
void note_working_set(Job& job, std::uint64_t bytes);

/// A pass in which each workgroup sums a tile of the source, and writes that one word to binding 1.
/// The source is binding 2, and the uniform starts with the number of tiles.
Pass tile_sum_pass(Workbench& bench, const gpu::Shader& shader, std::uint64_t bytes,
                   std::uint64_t tile_bytes, std::uint64_t tiles_per_workgroup = 1);

}  // namespace gpuassay::bench
