// How the rows of a sparse matrix are divided among the workgroups of the kernels in spmv.wgsl.
#pragma once

#include <span>

#include "gpuassay/spmv.hpp"
#include "primitives/recorder.hpp"

namespace gpuassay::primitives {

/// The work of one dispatch.
struct Tasks {
  /// Four words for each workgroup.
  gpu::Bytes list;
  /// The tasks' column indices, reordered by sparse_order.wgsl. Set only when x is long enough for
  /// the reordering to pay off.
  std::optional<gpu::Bytes> ordered_columns{};

  std::uint64_t count() const { return list.size / 16; }
};

struct SparsePlan {
  Csr csr;
  /// Each task is a block of neighbouring short rows: first row, row count, first entry, entry
  /// count.
  Tasks blocks;
  /// Each task is a piece of a long row: two unused words, first entry, entry count.
  Tasks pieces;
  /// Each task sums the pieces of one long row: the row, an unused word, first piece, piece count.
  Tasks long_rows;
};

gpu::Shader order_shader(const Tuning& tuning);

/// `offsets` is the host's copy of the row offsets, which must never decrease.
SparsePlan plan_rows(Recorder recorder, const Csr& csr, std::span<const std::uint32_t> offsets);

}  // namespace gpuassay::primitives
