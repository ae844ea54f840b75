// Searches from many sources at once, for closeness and betweenness. A *cell* is one node in the
// search from one source, and cell `source * nodes + node` holds what that search knows of the
// node.
//
// The cells are queued in levels. Every cell comes in a later level than the cells just before it
// on its shortest paths, so without weights a level is simply a distance.
#pragma once

#include <span>

#include "gpuassay/paths.hpp"
#include "graph/store.hpp"

namespace gpuassay::graph {

class Searches {
 public:
  /// `counts_paths` prepares for `find_dependencies`. Throws invalid_argument if `weighted` is set
  /// and a weight is not positive.
  Searches(Store& store, std::size_t sources, bool weighted, bool counts_paths);

  /// Searches from as many of `sources` at a time as fit, and calls `use` after each such batch.
  /// `use` must add to `sums`, which ends up with the total over all batches.
  void for_batches(std::span<const std::uint32_t> sources, const Floats& sums,
                   const std::function<void(double)>& on_progress,
                   const std::function<void()>& use);

  /// Works out each cell's dependency: the sum, over all targets, of the share of the source's
  /// shortest paths to the target that pass through the cell's node.
  void find_dependencies() const;

  /// A kernel of `file` that may use the functions of cells.wgsl, and the arguments that they need.
  Step step(gpu::ShaderTemplate file, const std::string& kernel) const;
  std::vector<Argument> with_cells(std::vector<Argument> arguments) const;

  bool weighted() const { return weighted_; }
  const WordPairs& paths() const { return paths_; }
  const Floats& dependencies() const { return dependencies_; }

 private:
  void record_start();
  void record_measuring();
  void record_levels(bool counts_paths);
  void record_level(Batch& batch, const std::string& kernel, Arcs direction,
                    std::vector<Argument> arguments) const;
  void search(const std::function<void()>& on_wait);

  Store& store_;
  bool weighted_;
  /// How many sources a batch has.
  std::size_t width_;
  Words sources_;
  /// Each cell's distance, and for weighted paths how many cells before it are still to be queued.
  Words marks_;
  Words waiting_;
  WordPairs paths_;
  Floats dependencies_;
  Words queue_;
  WordPairs levels_;
  Words tails_;
  Words grid_;
  Words changed_;
  Batch start_, measure_, seed_, forward_, backward_;
  /// The number of levels in the last batch.
  std::size_t depth_ = 0;
};

/// Returns `count` different nodes, chosen at random and in rising order.
std::vector<std::uint32_t> sample_nodes(std::size_t nodes, std::size_t count, std::uint32_t seed);

}  // namespace gpuassay::graph
