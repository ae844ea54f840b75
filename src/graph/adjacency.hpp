// Entries in any order become compressed rows, by sorting them on the device.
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
  /// Each entry off the diagonal also stands for its mirror image.
  bool mirrored = false;
  Repeats repeats = Repeats::keep_last;
  /// Every weight is multiplied by this.
  double scale = 1;
};

/// Sorted by row and then by column, with no entry twice.
struct Adjacency {
  Csr csr;
  /// The row of each entry.
  Words rows;
  /// The entries that were merged into others, not counting mirror images.
  std::size_t repeated = 0;

  std::size_t entries() const { return rows.size(); }
  /// Those of the transposed matrix.
  Entries flipped() const;
};

/// Waits for the device.
Adjacency compress(const Context& context, const Entries& entries);

}  // namespace gpuassay::graph
