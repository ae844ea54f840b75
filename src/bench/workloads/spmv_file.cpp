// The library's sparse product on a user's matrix.
#include <cmath>
#include <numeric>

#include "bench/families.hpp"
#include "bench/workloads/workload.hpp"
#include "graph/adjacency.hpp"

namespace gpuassay::bench {
namespace {

/// y = A·x for x = 1, 2, 3, …, straight from the file's entries.
struct Product {
  std::vector<double> y;
  /// The sum of each row's terms without their signs.
  std::vector<double> sizes;

  explicit Product(const EdgeList& edges) : y(edges.nodes), sizes(edges.nodes) {
    std::vector<std::size_t> order(edges.sources.size());
    std::iota(order.rbegin(), order.rend(), 0);
    if (edges.repeats == Repeats::keep_last) {
      const auto ends = [&](std::size_t i) -> std::pair<std::uint32_t, std::uint32_t> {
        if (edges.undirected) return std::minmax(edges.sources[i], edges.targets[i]);
        return {edges.sources[i], edges.targets[i]};
      };
      std::ranges::stable_sort(order, {}, ends);
      order.erase(std::ranges::unique(order, {}, ends).begin(), order.end());
    }
    for (const std::size_t i : order) {
      const double weight = edges.weights.empty() ? 1 : edges.weights[i];
      add(edges.sources[i], weight * (edges.targets[i] + 1.0));
      if (edges.undirected && edges.sources[i] != edges.targets[i])
        add(edges.targets[i], weight * (edges.sources[i] + 1.0));
    }
  }

  void add(std::uint32_t row, double term) {
    y[row] += term;
    // A device may flush a tiny weight to zero.
    sizes[row] += std::abs(term) + 1e-24;
  }
};

Job file_job(Workbench& bench, const graph::MatrixFile& file, std::uint64_t products) {
  const Context context = bench.context();
  const EdgeList& edges = file.edges;
  const auto matrix = bench.shared("spmv-file", [&] {
    Graph::require_room(context, std::max(edges.nodes, file.columns),
                        edges.sources.size() * (edges.undirected ? 2 : 1));
    graph::Entries entries{edges.nodes,
                           file.columns,
                           context.upload(edges.sources),
                           context.upload(edges.targets),
                           {},
                           edges.undirected,
                           edges.repeats};
    if (!edges.weights.empty()) entries.weights = context.upload(edges.weights);
    return SparseMatrix(context, graph::compress(context, entries).csr);
  });
  std::vector<float> positions(file.columns);
  for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = static_cast<float>(i + 1);
  const graph::Floats x = context.upload(positions);
  const graph::Floats y = context.allocate<float>(edges.nodes);
  const RepeatedPasses passes(
      recorded(context, [&](Batch& batch) { spmv(batch, matrix, x, {.output = y}); }), products);
  Job job{.work = static_cast<double>(matrix.entries() * products),
          .tuned = {{"rows", static_cast<std::int64_t>(matrix.rows())},
                    {"columns", static_cast<std::int64_t>(matrix.columns())},
                    {"entries", static_cast<std::int64_t>(matrix.entries())}},
          .run = [=, &bench] { return passes.time(bench); },
          .demand = {{.operations = 2, .bytes = edges.weights.empty() ? 4.0 : 8.0}}};
  job.check = bench.check_with([=, &bench, &edges](Verifier& verifier) {
    const auto exact =
        bench.shared("spmv-file product", [&] { return std::make_shared<const Product>(edges); });
    passes.run_checked(bench, verifier, PassProof::same_output, {y.bytes()});
    const std::vector<float> found = context.download(y);
    // A row's sum is 128 roundings deep at most, and one more for each 2^16 of its entries.
    const double depth = 128 + static_cast<double>(matrix.entries() >> 16);
    for (std::size_t row = 0; row < found.size(); ++row)
      require_close(row, found[row], exact->y[row], depth * 0x1p-23 * exact->sizes[row]);
  });
  job.observe = [=](measure::Row& row) {
    const std::vector<float> found = context.download(y);
    row.tuned["sum_of_y"] = std::accumulate(found.begin(), found.end(), 0.0);
    row.tuned["norm_of_y"] =
        std::sqrt(std::accumulate(found.begin(), found.end(), 0.0,
                                  [](double sum, double value) { return sum + value * value; }));
  };
  note_working_set(job, 8 * (matrix.entries() + matrix.rows()) + 4 * matrix.columns());
  return job;
}

primitives::Shaders product_shaders(const primitives::Tuning& tuning, bool weighted) {
  return shaders(tuning, primitives::Spmv{.weighted = weighted});
}

}  // namespace

Definition spmv_file(const std::optional<NamedMatrix>& matrix) {
  Definition benchmark{
      .id = "spmv-file",
      .group = "on-request",
      .unit = "entry/s",
      .summary = "The library's sparse product on your own matrix: `run spmv-file --matrix FILE`",
      .counted =
          "Entries of the matrix, after repeats are merged and the other half of a symmetric "
          "matrix is filled in.",
      .checked =
          "With x = 1, 2, 3, …, every row must equal the host's within rounding. The result's "
          "`tuned` field has the sum and the norm of the product.",
      .kernels = {{.library = [](const primitives::Tuning& tuning) {
        return product_shaders(tuning, true);
      }}}};
  if (!matrix) return benchmark;
  const auto file = matrix->file;
  if (file->edges.sources.empty())
    throw Error(ErrorCode::invalid_argument,
                matrix->path + ": the matrix has no entries, so there is nothing to time");
  const bool weighted = !file->edges.weights.empty();
  benchmark.params = {{"matrix", std::filesystem::path(matrix->path).filename().string()}};
  benchmark.ceiling = {"read-linear", weighted ? 8.0 : 4.0};
  benchmark.kernels = {
      {.sizes = [](const Workbench&) { return measure::SizeRange{.max_size = 256}; },
       .job = [=](Workbench& bench,
                  std::uint64_t products) { return file_job(bench, *file, products); },
       .library =
           [=](const primitives::Tuning& tuning) { return product_shaders(tuning, weighted); }}};
  return benchmark;
}

}  // namespace gpuassay::bench
