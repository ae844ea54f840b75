// Turns a list of matrix entries, in any order, into compressed sparse rows by sorting on the
// device.
#pragma once

#include "gpuassay/graph.hpp"
#include "gpuassay/spmv.hpp"
#include "graph/each.hpp"

namespace gpuassay::graph {

struct Entries {
  std::size_t row_count = 0;
  std::size_t column_count = 0;
  Words rows;
  Words columns;
  std::optional<Floats> weights{};
  /// If set, each entry (i, j) off the diagonal also stands for its mirror image (j, i).
  bool mirrored = false;
  Repeats repeats = Repeats::keep_last;
  /// Every weight is multiplied by this.
  double scale = 1;
};

/// A sparse matrix whose entries are sorted by row and then by column, with no entry repeated.
struct Adjacency {
  Csr csr;
  /// The row of each entry.
  Words rows;
  /// How many entries were merged into others, not counting mirror images.
  std::size_t repeated = 0;

  std::size_t entries() const { return rows.size(); }
  /// Returns the entries of the transposed matrix.
  Entries flipped() const;
};

/// Sorts the entries and merges the repeats. Waits for the device.
Adjacency compress(const Context& context, const Entries& entries);

}  // namespace gpuassay::graph
