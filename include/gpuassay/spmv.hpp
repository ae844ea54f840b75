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
  /// Has one element more than there are rows. The offsets start at 0, never decrease, and end at
  /// the number of entries.
  Buffer<std::uint32_t> row_offsets;
  Buffer<std::uint32_t> column_indices;
  /// The value of each entry. If not set, every entry is 1.
  std::optional<Buffer<float>> weights{};
};

/// A matrix that has been checked, and cut into equal shares of work. Copies share the same data.
/// The matrix keeps using the buffers of its Csr, so only the weights may change afterwards. If its
/// entries are scattered over more than 2^19 columns, it also stores them in an order that loads
/// faster. That takes about 7 bytes for each entry, and 4 more of scratch memory in a product.
class SparseMatrix {
 public:
  /// Waits for the device. Throws invalid_argument, naming the fault, if `csr` is malformed.
  SparseMatrix(const Context& context, const Csr& csr);

  std::size_t rows() const;
  std::size_t columns() const;
  std::size_t entries() const;

  /// The internals. Not for direct use.
  const primitives::SparsePlan& plan() const {
    return detail::unless_moved_from(plan_, "SparseMatrix");
  }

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

/// Row r of the result is `beta * p[r] + alpha * (sum[r] + dangling * p[r])`, where `sum` is the
/// matrix times x and `p` is the personalization. This is PageRank's update. With the defaults, the
/// result is the plain product.
struct SpmvOptions {
  /// Where to write the result, one element per row. If not set, a buffer is allocated.
  std::optional<Buffer<float>> output{};
  float alpha = 1;
  float beta = 0;
  /// `p` in the formula, one element per row. If not set, `p` is `uniform` for every row.
  std::optional<Buffer<float>> personalization{};
  float uniform = 1;
  /// `dangling` in the formula, as a one-element buffer. If not set, it is zero.
  std::optional<Buffer<float>> dangling{};
  SpmvMethod method = SpmvMethod::tiered;
};

/// Multiplies `matrix` by `x`. Sums are in f32, and have the same bits in every run. Long rows are
/// summed in stages, which keeps them accurate.
Buffer<float> spmv(Target target, const SparseMatrix& matrix, const Buffer<float>& x,
                   const SpmvOptions& options = {});

struct CsrmvOptions {
  float alpha = 1;
  float beta = 0;
};

/// The same product as BLAS defines it: `y` becomes `alpha * matrix * x + beta * y`. If `beta` is
/// zero, what `y` held has no effect, even if it was NaN.
void csrmv(Target target, const SparseMatrix& matrix, const Buffer<float>& x,
           const Buffer<float>& y, const CsrmvOptions& options = {});

}  // namespace gpuassay
