// Workloads of the graph library, and the sparse product on a user's matrix.
#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <random>

#include "bench/families.hpp"
#include "bench/workloads/workload.hpp"
#include "graph/adjacency.hpp"
#include "graph/files/read.hpp"
#include "graph/pagerank.hpp"

namespace gpuassay::bench {
namespace {

constexpr std::uint32_t base_nodes = pattern_period;
constexpr int iterations = 2;

/// The timed graph is many copies of this one, with each arc led to another copy. That mixes the
/// copies, but leaves every node the rank of its original, divided among them.
struct Base {
  Words offsets{0};
  Words sources;
  std::vector<double> inverses = std::vector<double>(base_nodes);
  std::vector<double> ranks = std::vector<double>(base_nodes, 1.0 / base_nodes);

  explicit Base(std::uint32_t seed) {
    std::mt19937 random(seed);
    Words lengths(base_nodes);
    for (std::uint32_t node = 0; node < base_nodes; ++node) lengths[node] = 7500 / (node + 1);
    std::shuffle(lengths.begin(), lengths.end(), random);
    for (const std::uint32_t length : lengths) {
      // The last nodes have no arcs out.
      for (std::uint32_t i = 0; i < length; ++i)
        ++inverses[sources.emplace_back(random() % (1 + random() % 4000))];
      offsets.push_back(word(sources.size()));
    }
    for (double& inverse : inverses) inverse = inverse > 0 ? 1 / inverse : 0;
    for (int i = 0; i < iterations; ++i) advance();
  }

  void advance() {
    const std::vector<double> old = ranks;
    double dangling = 0;
    for (std::uint32_t node = 0; node < base_nodes; ++node)
      dangling += inverses[node] == 0 ? old[node] : 0;
    for (std::uint32_t node = 0; node < base_nodes; ++node) {
      ranks[node] = (0.15 + 0.85 * dangling) / base_nodes;
      for (std::uint32_t arc = offsets[node]; arc < offsets[node + 1]; ++arc)
        ranks[node] += 0.85 * old[sources[arc]] * inverses[sources[arc]];
    }
  }
};

/// `a` counts the copies.
gpu::Shader source_generator() {
  return generator(
      fmt::format("(i / b + shuffled(i % b, 0xffffffffu) % a) % a * {}u + entry(i)", base_nodes));
}

Pass pagerank_pass(Workbench& bench, std::uint64_t bytes) {
  const auto base =
      bench.shared("pagerank", [&] { return std::make_shared<const Base>(bench.seed()); });
  const Context context = context_of(bench);
  const std::uint32_t base_arcs = base->offsets.back();
  const std::uint32_t copies = word(std::max<std::uint64_t>(1, bytes / 4 / base_arcs));
  const std::uint64_t arcs = std::uint64_t{copies} * base_arcs;
  Words offsets{0};
  std::vector<float> inverses;
  for (std::uint32_t copy = 0; copy < copies; ++copy) {
    for (std::uint32_t node = 0; node < base_nodes; ++node) {
      offsets.push_back(copy * base_arcs + base->offsets[node + 1]);
      inverses.push_back(static_cast<float>(base->inverses[node]));
    }
  }
  const gpu::Bytes sources = bench.target().slice(0, arcs * 4);
  gpu::Commands setup{
      generate(bench, source_generator(), sources, base->sources, copies, base_arcs)};
  bench.device().submit(setup);
  const graph::PageRank walk(context,
                             SparseMatrix(context, {word(inverses.size()), context.upload(offsets),
                                                    graph::Words(sources)}),
                             context.upload(inverses), {});
  std::ranges::move(recorded(context, [&](Batch& batch) { walk.start(batch); }),
                    std::back_inserter(setup));
  const auto verify = [=] {
    // All terms are positive, and no sum is over 256 roundings deep.
    constexpr double tolerance = iterations * 256 * 0x1p-23;
    const std::vector<float> ranks = context.download(walk.ranks());
    for (std::size_t node = 0; node < ranks.size(); ++node) {
      const double expected = base->ranks[node % base_nodes] / copies;
      require_close(node, ranks[node], expected, tolerance * expected);
    }
  };
  return {.commands = recorded(context,
                               [&](Batch& batch) {
                                 for (int i = 0; i < iterations; ++i) walk.advance(batch);
                               }),
          .work = static_cast<double>(arcs * iterations),
          .working_set = 4 * arcs + 20 * inverses.size(),
          .output = walk.ranks().bytes(),
          .setup = setup,
          .verify = verify,
          .tuned = {{"nodes", static_cast<std::int64_t>(inverses.size())},
                    {"arcs", static_cast<std::int64_t>(arcs)}},
          .demand = {{.operations = 1, .bytes = 4}}};
}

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
  const Context context = context_of(bench);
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
  std::vector<float> counting(file.columns);
  for (std::size_t i = 0; i < counting.size(); ++i) counting[i] = static_cast<float>(i + 1);
  const graph::Floats x = context.upload(counting);
  const graph::Floats y = context.allocate<float>(edges.nodes);
  const gpu::Commands once =
      recorded(context, [&](Batch& batch) { spmv(batch, matrix, x, {.output = y}); });
  gpu::Commands all;
  for (std::uint64_t i = 0; i < products; ++i) all.insert(all.end(), once.begin(), once.end());
  Job job{.work = static_cast<double>(matrix.entries() * products),
          .tuned = {{"rows", static_cast<std::int64_t>(matrix.rows())},
                    {"columns", static_cast<std::int64_t>(matrix.columns())},
                    {"entries", static_cast<std::int64_t>(matrix.entries())}},
          .run = bench.timed(all),
          .demand = {{.operations = 2, .bytes = edges.weights.empty() ? 4.0 : 8.0}}};
  job.check = [=, &bench, &edges] {
    const auto exact =
        bench.shared("spmv-file product", [&] { return std::make_shared<const Product>(edges); });
    bench.run_poisoned(once, y.bytes());
    const std::vector<float> found = context.download(y);
    // A row's sum is 128 roundings deep at most, and one more for each 2^16 of its entries.
    const double depth = 128 + static_cast<double>(matrix.entries() >> 16);
    for (std::size_t row = 0; row < found.size(); ++row)
      require_close(row, found[row], exact->y[row], depth * 0x1p-23 * exact->sizes[row]);
  };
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

primitives::Shaders product_shaders(const Limits& limits, bool weighted) {
  return shaders(primitives::tuning_for(limits), primitives::Spmv{.weighted = weighted});
}

}  // namespace

std::vector<Benchmark> graph_workloads() {
  const auto all_shaders = [](const primitives::Tuning& tuning) {
    primitives::Shaders all = shaders(tuning, primitives::Spmv{.weighted = false});
    all.push_back(source_generator());
    return all;
  };
  return {{.id = "pagerank",
           .group = "workloads",
           .unit = "arc/s",
           .summary = "Iterations of the library's PageRank, on a graph with a few popular nodes",
           .counted = "Arcs times iterations. The ceiling is reading the source of each arc.",
           .checked = "Every rank must equal the host's after two iterations, within rounding.",
           .ceiling = {{"read-linear", 4}},
           .kernels = {workload_kernel(
               {"pagerank", all_shaders, own_array_bytes, pagerank_pass,
                in_words("Arcs, from 65,536 on and to within about as many",
                         [](std::uint64_t size) { return size < 65536 ? 0 : size; })})}}};
}

Benchmark spmv_file(const std::optional<std::string>& path) {
  Benchmark benchmark{
      .id = "spmv-file",
      .group = "on-request",
      .unit = "entry/s",
      .summary = "The library's sparse product on your own matrix: `run spmv-file --matrix FILE`",
      .counted = "Entries of the matrix, once repeats are merged and a symmetric one is filled in.",
      .checked =
          "With x = 1, 2, 3, …, every row must equal the host's within rounding. The row's `tuned` "
          "has the sum and the norm of the product.",
      .kernels = {{.library = [](const Limits& limits) { return product_shaders(limits, true); }}}};
  if (!path) return benchmark;
  const auto file = std::make_shared<const graph::MatrixFile>(
      graph::read_matrix(*path, {.allow_negative_weights = true}, false));
  if (file->edges.sources.empty())
    throw Error(ErrorCode::invalid_argument,
                *path + ": the matrix has no entries, so there is nothing to time");
  const bool weighted = !file->edges.weights.empty();
  benchmark.params = {{"matrix", std::filesystem::path(*path).filename().string()}};
  benchmark.ceiling = {"read-linear", weighted ? 8.0 : 4.0};
  benchmark.kernels = {
      {.sizes = [](const Workbench&) { return measure::SizeRange{.most = 256}; },
       .job = [=](Workbench& bench,
                  std::uint64_t products) { return file_job(bench, *file, products); },
       .library = [=](const Limits& limits) { return product_shaders(limits, weighted); }}};
  return benchmark;
}

}  // namespace gpuassay::bench
