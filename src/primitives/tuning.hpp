// The kernels' shapes, kept apart from their algorithms. The shapes are chosen from the device's
// limits, not from its name.
#pragma once

#include <array>
#include <cstdint>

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

struct Tuning {
  Tile reduce{256, 16};
  Tile scan{256, 16};
  /// Off for a device on which the self-check found the single-pass scan wrong.
  bool single_pass_scan = true;
  Tile histogram{256, 8};
  /// Two more keys per thread would take so many registers that a third fewer workgroups run at
  /// once.
  Tile sort{256, 20};
  std::int64_t sort_digit_bits = 8;
  /// The tiles to choose from, largest first.
  std::array<MatmulTile, 3> matmul{{{128, 128, 8, 8, 8}, {64, 64, 16, 8, 4}, {32, 64, 32, 4, 4}}};
  /// The same for matrix units, counted in fragments. A depth must be even.
  std::array<MatmulTile, 4> matmul_fragments{
      {{8, 16, 2, 4, 4}, {8, 8, 2, 4, 4}, {8, 8, 4, 2, 4}, {4, 4, 4, 2, 2}}};
  /// For long rows, and for short rows.
  std::array<MatvecTile, 2> matvec{{{256, 256, 2}, {128, 32, 2}}};
  std::int64_t quantized_matvec_threads = 128;
  /// sparse_order.wgsl has room for at most 8 items.
  Tile spmv{256, 4};

  /// What decides which of `matmul_fragments` a device can run.
  Limits limits{};
  gpu::MatrixUnits matrix_units{};
};

inline Tuning tuning_for(const Limits& limits) {
  if (limits.workgroup_storage_bytes >= 32768) return {.limits = limits};
  // These shapes fit the 16 KiB of workgroup memory that WebGPU guarantees. A tile on matrix units
  // grows with the fragments, so matrix_kernels leaves out any that does not fit.
  return {
      .scan = {256, 8},
      .sort = {256, 12},
      .sort_digit_bits = 7,
      .matmul = {{{64, 128, 8, 8, 8}, {64, 64, 8, 8, 4}, {32, 64, 16, 4, 4}}},
      .matmul_fragments = {{{8, 16, 2, 4, 4}, {8, 8, 2, 4, 4}, {8, 8, 2, 2, 4}, {4, 4, 2, 2, 2}}},
      .limits = limits};
}

/// Like the overload for limits, but also knows the matrix units, and avoids any defect that the
/// self-check found.
inline Tuning tuning_for(const gpu::Device& device) {
  Tuning tuning = tuning_for(device.adapter().limits);
  tuning.single_pass_scan = !device.has_defect(gpu::Defect::single_pass_scan);
  tuning.matrix_units = device.matrix_units();
  return tuning;
}

}  // namespace gpuassay::primitives
