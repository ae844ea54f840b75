// How a sparse matrix is divided among workgroups.
//
// Loads from all over a long x are several times as slow as loads in order. So for a matrix with
// scattered entries, the product takes two steps. The columns are divided into bins. First, bin by
// bin, each entry's element of x is gathered into an array (sparse_gather.wgsl). Then each tile
// reads its stretch of every bin from that array, and sums its rows.
#pragma once

#include "gpuassay/spmv.hpp"
#include "primitives/recorder.hpp"

namespace gpuassay::primitives {

/// What sparse_bins.wgsl makes, for a product in two steps.
struct Bins {
  std::uint32_t count = 0;
  gpu::Bytes order;
  gpu::Bytes columns;
  /// The length of the gathered array.
  std::uint64_t gathered = 0;
  /// The tasks of sparse_gather.wgsl. There are none if a bin is too wide for workgroup memory, and
  /// `columns` then has whole indices.
  gpu::Bytes tasks{};
};

struct SparsePlan {
  Csr csr;
  /// See cut.wgsl.
  gpu::Bytes cuts{};
  std::uint32_t record_words = 0;
  std::uint32_t tiles = 0;
  bool splits_rows = false;
  std::optional<Bins> bins{};
};

/// Checks the matrix and plans it, which waits for the device. Throws invalid_argument if `csr` is
/// malformed. The lengths of its arrays must have been checked.
SparsePlan plan_rows(Recorder recorder, const Csr& csr);

std::vector<gpu::Shader> planning_shaders(const Tuning& tuning, bool binned);

}  // namespace gpuassay::primitives
