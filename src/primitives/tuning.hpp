// The kernels' shapes, kept apart from their algorithms. The shapes are chosen from the device's
// limits, not from its name.
//
// Workgroup memory limits how many workgroups run at once. NVIDIA's Vulkan driver gives all the
// workgroups on a multiprocessor 48 KiB together, so a kernel slows sharply just past 12, 16 and 24
// KiB.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gpu/device.hpp"

namespace gpuassay::primitives {

/// A tile is the part of an array that one workgroup handles: `threads` threads, each with `items`
/// vectors or keys.
struct Tile {
  std::int64_t threads = 0;
  std::int64_t items = 0;

  std::uint64_t size() const { return threads * items; }
};

/// A workgroup computes `rows` by `columns` elements of the product, taking `depth` steps of k at a
/// time. Each thread, or on matrix units each subgroup, computes a block of those elements.
struct MatmulTile {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t depth = 0;
  std::int64_t block_rows = 0;
  std::int64_t block_columns = 0;
};

/// Each row of the matrix is shared by `sharers` threads, and each thread works on `own_rows` rows.
struct MatvecTile {
  std::int64_t threads = 0;
  std::int64_t sharers = 0;
  std::int64_t own_rows = 0;
};

/// The sparse product in two steps. See sparse_plan.hpp.
struct BinnedSpmv {
  /// With no more columns than this, x stays in the caches, and the product takes one step.
  std::uint64_t most_direct_columns = 1 << 19;
  /// A bin is this wide, unless that would make too many bins.
  std::int64_t bin_columns = 8192;
  std::int64_t most_bins = 1024;
  Tile tile{256, 21};
  Tile gathering{1024, 8};
  /// The most entries that one workgroup gathers.
  std::uint64_t task_entries = 1 << 17;
};

struct Tuning {
  /// Whether workgroups may pass values to each other within a dispatch. Off for a device on which
  /// the self-check found the single-pass scan wrong.
  bool single_pass_scan = true;
  /// Off for a device that has no subgroups, or that the self-check found wrong with them.
  bool subgroups = false;
  /// Whether the sort should find out if it can rank keys by arrival.
  bool tries_arrival = false;

  Tile reduce{256, 16};
  Tile scan{256, 16};
  Tile histogram{256, 8};
  Tile chunk_bests{256, 8};
  std::int64_t select_threads = 256;
  /// For reduce_by_key. Its items must be a multiple of four, and at most 32.
  Tile runs{64, 16};
  /// How many of a tile's runs a thread writes out at a time.
  std::int64_t run_outputs = 5;
  /// The items of the following tiles, and of BinnedSpmv::tile, must be odd and at most 31.
  Tile segments{256, 13};
  Tile spmv{256, 9};
  BinnedSpmv binned_spmv{};
  /// For a key and its value that take one, two and three words.
  std::array<Tile, 3> sort{{{256, 21}, {256, 21}, {256, 15}}};
  std::int64_t sort_digit_bits = 8;
  /// The tiles to choose from, largest first. The second needs many registers, so it is used only
  /// where timing has shown it to be faster than the first.
  std::vector<MatmulTile> matmul{
      {128, 128, 8, 8, 8}, {128, 128, 8, 16, 8}, {64, 64, 16, 8, 4}, {32, 64, 32, 4, 4}};
  /// The same for matrix units, counted in fragments. A depth must be even.
  std::array<MatmulTile, 4> matmul_fragments{
      {{8, 16, 2, 4, 4}, {8, 8, 2, 4, 4}, {8, 8, 4, 2, 4}, {4, 4, 4, 2, 2}}};
  /// For long rows, and for short rows.
  std::array<MatvecTile, 2> matvec{{{256, 256, 2}, {128, 32, 2}}};
  std::int64_t quantized_matvec_threads = 128;

  /// What decides which of `matmul_fragments` a device can run.
  Limits limits{};
  gpu::MatrixUnits matrix_units{};
};

inline Tuning tuning_for(const Limits& limits) {
  if (limits.workgroup_storage_bytes >= 32768) {
    const std::int64_t threads = limits.workgroup_invocations >= 1024 ? 1024 : 256;
    const std::int64_t bin_columns = limits.workgroup_storage_bytes >= 49152 ? 12288 : 8192;
    return {.binned_spmv = {.bin_columns = bin_columns, .gathering = {threads, 8}},
            .limits = limits};
  }
  // These shapes fit the 16 KiB of workgroup memory that WebGPU guarantees. A tile on matrix units
  // grows with the fragments, so matrix_kernels leaves out any that does not fit.
  return {
      .scan = {256, 8},
      .segments = {256, 9},
      .binned_spmv = {.bin_columns = 4096,
                      .most_bins = 256,
                      .tile = {256, 9},
                      .gathering = {256, 8}},
      .sort = {{{256, 11}, {256, 11}, {256, 9}}},
      .sort_digit_bits = 7,
      .matmul = {{64, 128, 8, 8, 8}, {64, 64, 8, 8, 4}, {32, 64, 16, 4, 4}},
      .matmul_fragments = {{{8, 16, 2, 4, 4}, {8, 8, 2, 4, 4}, {8, 8, 2, 2, 4}, {4, 4, 2, 2, 2}}},
      .limits = limits};
}

/// Like the overload for limits, but also knows the matrix units, and avoids any defect that the
/// self-check found.
inline Tuning tuning_for(const gpu::Device& device) {
  Tuning tuning = tuning_for(device.adapter().limits);
  tuning.single_pass_scan = !device.has_defect(gpu::Defect::single_pass_scan);
  tuning.subgroups =
      device.adapter().has(Feature::subgroups) && !device.has_defect(gpu::Defect::subgroups);
  // A CPU runs one subgroup up to a barrier before it starts the next, so it would fail the trial.
  tuning.tries_arrival = tuning.subgroups && device.adapter().type != AdapterType::cpu;
  tuning.matrix_units = device.matrix_units();
  return tuning;
}

}  // namespace gpuassay::primitives
