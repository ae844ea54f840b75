// The kernels' shapes, apart from their algorithms. They go by the device's limits, not its name.
#pragma once

#include <array>
#include <cstdint>

#include "gpu/device.hpp"

namespace gpuassay::primitives {

/// A workgroup of `threads`, each with `items` vectors or keys.
struct Tile {
  std::int64_t threads = 0;
  std::int64_t items = 0;

  std::uint64_t size() const { return threads * items; }
};

/// A workgroup makes `rows` by `columns` of the product, `depth` of k at a time.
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
  /// Two more keys a thread cost a third of the resident workgroups, for lack of registers.
  Tile sort{256, 20};
  std::int64_t sort_digit_bits = 8;
  /// From the largest down.
  std::array<MatmulTile, 3> matmul{{{128, 128, 8, 8, 8}, {64, 64, 16, 8, 4}, {32, 64, 32, 4, 4}}};
  /// sparse_order.wgsl has room for 8 items.
  Tile spmv{256, 4};
};

inline Tuning tuning_for(const Limits& limits) {
  if (limits.workgroup_storage_bytes >= 32768) return {};
  // These fit the 16 KiB that WebGPU promises.
  return {.scan = {256, 8},
          .sort = {256, 12},
          .sort_digit_bits = 7,
          .matmul = {{{64, 128, 8, 8, 8}, {64, 64, 8, 8, 4}, {32, 64, 16, 4, 4}}}};
}

/// Also avoids what the self-check found wrong on the device.
inline Tuning tuning_for(const gpu::Device& device) {
  Tuning tuning = tuning_for(device.adapter().limits);
  tuning.single_pass_scan = !device.has_defect(gpu::Defect::single_pass_scan);
  return tuning;
}

}  // namespace gpuassay::primitives
