#pragma once

#include <span>

#include "gpuassay/spmv.hpp"
#include "primitives/recorder.hpp"

namespace gpuassay::primitives {

/// The work of one dispatch.
struct Tasks {
  /// Four words for each workgroup.
  gpu::Bytes list;
  /// Their columns as sparse_order.wgsl leaves them, where x is long enough for that to pay.
  std::optional<gpu::Bytes> ordered_columns{};

  std::uint64_t count() const { return list.size / 16; }
};

struct SparsePlan {
  Csr csr;
  /// Neighbouring short rows: first row, rows, first entry, entries.
  Tasks blocks;
  /// Pieces of long rows: two unused words, first entry, entries.
  Tasks pieces;
  /// Long rows: the row, an unused word, first piece, pieces.
  Tasks long_rows;
};

gpu::Shader order_shader(const Tuning& tuning);

/// `offsets` is the host's copy of the row offsets, which never fall.
SparsePlan plan_rows(Recorder recorder, const Csr& csr, std::span<const std::uint32_t> offsets);

}  // namespace gpuassay::primitives
