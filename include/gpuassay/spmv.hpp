// Sparse matrix times vector. See batch.hpp for what all computations promise.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "gpuassay/batch.hpp"

namespace gpuassay {

namespace primitives {
struct SparsePlan;
}

/// Compressed sparse rows. Row r holds the entries from row_offsets[r] up to row_offsets[r + 1], in
/// any order of columns.
struct Csr {
  std::uint32_t columns = 0;
  /// One more than there are rows: from 0, never falling, to the number of entries.
  Buffer<std::uint32_t> row_offsets;
  Buffer<std::uint32_t> column_indices;
  /// Every entry is 1 if left out.
  std::optional<Buffer<float>> weights{};
};

/// A matrix that has been checked, with its rows grouped by length. Copies share it. It keeps the
/// buffers of its Csr, of which only the weights may change afterwards. With more than 2^20 columns
/// it also holds the column indices in an order that loads faster, in about 5 bytes an entry.
class SparseMatrix {
 public:
  /// Waits for the device. Throws invalid_argument, naming the fault, if `csr` is malformed.
  SparseMatrix(const Context& context, const Csr& csr);

  std::size_t rows() const;
  std::size_t columns() const;
  std::size_t entries() const;

  /// The internals. Not for direct use.
  const primitives::SparsePlan& plan() const { return *plan_; }

 private:
  std::shared_ptr<const primitives::SparsePlan> plan_;
};

enum class SpmvMethod {
  /// Short rows share a workgroup, and a long row is split among several.
  tiered,
  /// The baseline: one thread and one plain sum for each row. Mesa 22's software GL ends that loop
  /// after 65,535 entries.
  thread_per_row,
};

/// The result is `beta * p[r] + alpha * (sum[r] + dangling * p[r])`, which is PageRank's update.
/// With the defaults it is the plain product.
struct SpmvOptions {
  /// One element a row. A new buffer if left out.
  std::optional<Buffer<float>> output{};
  float alpha = 1;
  float beta = 0;
  /// p, one element a row. If left out, it is `uniform` for every row.
  std::optional<Buffer<float>> personalization{};
  float uniform = 1;
  /// One element. Zero if left out.
  std::optional<Buffer<float>> dangling{};
  SpmvMethod method = SpmvMethod::tiered;
};

/// Sums are in f32, in levels so that long rows stay accurate, and have the same bits in every run.
Buffer<float> spmv(Target target, const SparseMatrix& matrix, const Buffer<float>& x,
                   const SpmvOptions& options = {});

}  // namespace gpuassay
