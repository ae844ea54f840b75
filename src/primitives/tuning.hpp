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
/// time. Each thread computes `thread_rows` by `thread_columns` of those elements.
struct MatmulTile {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t depth = 0;
  std::int64_t thread_rows = 0;
  std::int64_t thread_columns = 0;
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
  /// sparse_order.wgsl has room for at most 8 items.
  Tile spmv{256, 4};
};

inline Tuning tuning_for(const Limits& limits) {
  if (limits.workgroup_storage_bytes >= 32768) return {};
  // These shapes fit the 16 KiB of workgroup memory that WebGPU guarantees.
  return {.scan = {256, 8},
          .sort = {256, 12},
          .sort_digit_bits = 7,
          .matmul = {{{64, 128, 8, 8, 8}, {64, 64, 8, 8, 4}, {32, 64, 16, 4, 4}}}};
}

/// Like the overload for limits, but also avoids any defect that the self-check found.
inline Tuning tuning_for(const gpu::Device& device) {
  Tuning tuning = tuning_for(device.adapter().limits);
  tuning.single_pass_scan = !device.has_defect(gpu::Defect::single_pass_scan);
  return tuning;
}

}  // namespace gpuassay::primitives
