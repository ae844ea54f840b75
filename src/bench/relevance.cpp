#include "bench/relevance.hpp"

#include <algorithm>

#include "base/glob.hpp"

namespace gpuassay::bench {

std::string_view relevance_of(const Definition& benchmark) {
  // The first glob that matches the benchmark's id or its group counts.
  static const std::vector<std::pair<std::string, std::string_view>> reasons{
      {"f32-fma-latency",
       "A kernel with too little independent work waits this long for each step."},
      {"multiply-add",
       "Most numerical work is multiply-adds, so this is the most that a kernel bound by "
       "arithmetic can reach."},
      {"packed-dot", "Neural networks with 8-bit weights spend most of their time on these."},
      {"special",
       "These run on fewer units than multiply-adds, so a few can set the pace of a kernel."},
      {"conversion",
       "A kernel that stores a small type and computes in another pays this for each value."},
      {"selection", "These replace short branches, and make up most activation functions."},
      {"bits", "Hashing, sorting and packed data depend on these."},
      {"matrix", "Matrix units, or tensor cores, set the ceiling for large matrix products."},
      {"branch",
       "Neighbouring threads run in step, so when they branch apart they pay for both sides."},
      {"memory", "Most kernels do little arithmetic on each byte, so this is their ceiling."},
      {"irregular",
       "Sparse matrices, graphs and hash tables reach memory in this way, which is far slower than "
       "in order."},
      {"cache",
       "Data that fits a cache is reached sooner and faster. Size your tiles and tables to fit."},
      {"workgroup-memory",
       "Tiled kernels share data through this small, fast memory, and wait at barriers to do so."},
      {"texture",
       "Texture units have their own cache and filter in hardware, which can beat a buffer for "
       "images."},
      {"subgroup",
       "These pass values between threads without memory or a barrier, which speeds up sums and "
       "scans."},
      {"atomics",
       "Threads that update one counter must take turns. The fastest variant shows how to avoid "
       "that here."},
      {"reduction", "The fastest variant is the way to write a sum on this device."},
      {"workgroup-size", "The fastest variant is a good first choice of workgroup size."},
      {"layout", "The fastest variant is the way to arrange an array of records on this device."},
      {"tiling",
       "This shows whether a stencil gains from workgroup memory, or whether the cache is enough."},
      {"transfer",
       "Inputs and results cross this link, which can take longer than the computation."},
      {"fixed-cost",
       "Work that is smaller than these costs should be batched, or left on the CPU."},
      {"scan", "Compaction, sorting and allocation are built on scans."},
      {"reduce", "Every sum, norm and maximum is a reduction."},
      {"histogram", "Counting by category is the first step of binning, and of many statistics."},
      {"sort*", "Sorting orders particles, splats and table rows, and prepares keys for grouping."},
      {"select", "This is a filter, as in a query's WHERE."},
      {"segmented-reduce", "This adds up groups of uneven sizes, as in a graph or a ragged array."},
      {"reduce-by-key", "This is a GROUP BY on sorted keys."},
      {"top-k", "Nearest-neighbour search and a language model's sampling end in this step."},
      {"matmul*",
       "Matrix products are most of the work in training a neural network, and in reading a "
       "prompt."},
      {"matvec*", "A language model does this for each token that it writes."},
      {"spmv*", "Iterative solvers and many graph algorithms repeat this product."},
      {"pagerank", "It stands for graph algorithms that visit every edge in each round."},
      {"layout-*", "It sets how large a graph can be laid out while you watch."},
      {"madd",
       "Varying the work on each element shows where a kernel stops being bound by memory."}};
  const auto reason = std::ranges::find_if(
      reasons, [&](const auto& entry) { return base::matches_any({entry.first}, benchmark); });
  return reason == reasons.end() ? "" : reason->second;
}

}  // namespace gpuassay::bench
