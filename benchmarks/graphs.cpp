// Times PageRank beside cuSPARSE, and the layout. `against_cuda graphs` runs it.
#include "graphs.hpp"

#include <fmt/format.h>

#include <chrono>

#include "gpu/stopwatch.hpp"
#include "gpuassay/gpuassay.hpp"
#include "graph/layout/field.hpp"
#include "graph/pagerank.hpp"
#include "graph/store.hpp"
#include "inputs.hpp"
#include "primitives/call.hpp"
#include "primitives/engine.hpp"

namespace {

using namespace gpuassay;
using graph::Vec4;

double best_seconds(const Batch& batch) {
  const gpu::Stopwatch stopwatch(batch.context().engine().device());
  // While the host builds a graph the card idles, and its clocks take a while to rise again.
  const auto warm = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  while (std::chrono::steady_clock::now() < warm) stopwatch.time(batch.recording().commands);
  double best = INFINITY;
  for (int run = 0; run < 3 * peers::runs; ++run) {
    const gpu::Elapsed elapsed = stopwatch.time(batch.recording().commands);
    best = std::min(best, elapsed.timestamp_ns.value_or(elapsed.wall_ns) * 1e-9);
  }
  return best;
}

void require(bool holds, const std::string& what) {
  if (!holds) throw Error(ErrorCode::device_incorrect, what + " is wrong");
}

EdgeList edges_of(const peers::HostCsr& matrix, std::size_t eighths = 8) {
  EdgeList edges{.nodes = matrix.offsets.size() - 1};
  for (std::uint32_t row = 0; row < edges.nodes; ++row) {
    for (std::uint32_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      if (entry % 8 >= eighths) continue;
      edges.targets.push_back(row);
      edges.sources.push_back(matrix.columns[entry]);
    }
  }
  return edges;
}

/// cuSPARSE gets the graph's own matrix, with its repeats merged. The ranks must be a fixed point
/// of its product.
void time_pagerank(const Context& context, EdgeList edges, bool weighted) {
  for (std::size_t i = 0; weighted && i < edges.sources.size(); ++i)
    edges.weights.push_back(static_cast<float>(1 + i % 7));
  const Graph graph(context, edges);
  const Csr& csr = graph.store().adjacency(graph::Arcs::incoming).csr;
  const peers::HostCsr matrix{
      context.download(csr.row_offsets), context.download(csr.column_indices),
      csr.weights ? context.download(*csr.weights) : peers::Floats(graph.edges(), 1)};
  const graph::PageRank walk(graph, {});
  walk.start(context);
  Batch batch(context);
  for (int call = 0; call < peers::calls_per_run; ++call) walk.advance(batch);
  const double seconds = best_seconds(batch) / peers::calls_per_run;

  const peers::Floats ranks = context.download(walk.ranks());
  std::vector<double> out(ranks.size());
  for (std::size_t arc = 0; arc < matrix.columns.size(); ++arc)
    out[matrix.columns[arc]] += matrix.weights[arc];
  peers::Floats portions(ranks.size());
  double dangling = 0;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    portions[i] = out[i] > 0 ? static_cast<float>(ranks[i] / out[i]) : 0;
    dangling += out[i] > 0 ? 0 : ranks[i];
  }
  const peers::Timed<float> peer = peers::spmv(matrix, portions);
  double residual = 0;
  for (std::size_t i = 0; i < ranks.size(); ++i)
    residual += std::abs(0.85 * peer.output[i] +
                         (0.15 + 0.85 * dangling) / static_cast<double>(ranks.size()) - ranks[i]);
  require(residual < 1e-5, "PageRank");
  fmt::print("PageRank, {}, {} arcs: {:.1f} µs an iteration, {:.2f}× cuSPARSE's SpMV ({:.1f} µs)\n",
             weighted ? "weighted" : "unweighted", graph.edges(), seconds * 1e6,
             seconds / peer.seconds, peer.seconds * 1e6);
}

/// With the seconds that it takes, unless that would be long.
peers::Timed<Vec4> repulsion(const Context& context, const std::vector<Vec4>& bodies,
                             Repulsion method) {
  const graph::Field field(context, context.upload(bodies), 2, method);
  Batch batch(context);
  field.record(batch);
  if (method == Repulsion::exact && bodies.size() > 1 << 18) batch.submit();
  const double seconds = batch.recording().commands.empty() ? 0 : best_seconds(batch);
  return {seconds, context.download(field.values())};
}

void time_layout(const Context& context, const std::string& name, EdgeList edges) {
  edges.undirected = true;
  const Graph graph(context, edges);
  const peers::Words degree = context.download(degrees(graph).in);
  Layout layout(graph, {.repulsion = Repulsion::grid});
  std::vector<Vec4> bodies(graph.nodes());
  for (const std::size_t most : {1, 3000}) {
    const LayoutState state = layout.settle({.max_iterations = most});
    const auto start = std::chrono::steady_clock::now();
    layout.step(32);
    context.wait();
    const std::chrono::duration<double, std::milli> time =
        (std::chrono::steady_clock::now() - start) / 32;
    const std::vector<float> positions = layout.positions();
    for (std::size_t i = 0; i < bodies.size(); ++i)
      bodies[i] = {positions[2 * i], positions[2 * i + 1], 0, static_cast<float>(degree[i] + 1)};
    const auto grid = repulsion(context, bodies, Repulsion::grid);
    const graph::FieldErrors errors =
        graph::field_errors(grid.output, repulsion(context, bodies, Repulsion::exact).output);
    fmt::print(
        "Layout, {}, {} nodes, {} edges, after {} iterations ({}): {:.2f} ms an iteration, {:.2f} "
        "of it repulsion, off by {:.2f}% at the median and {:.2f}% at the 99th percentile\n",
        name, graph.nodes(), graph.edges(), state.iterations, state.settled ? "settled" : "moving",
        time.count(), grid.seconds * 1e3, 100 * errors.median, 100 * errors.high);
  }
  bodies.resize(std::min<std::size_t>(bodies.size(), 1 << 18));
  const auto exact = repulsion(context, bodies, Repulsion::exact);
  for (std::size_t node = 0; node < bodies.size(); node += 4099) {
    const auto host = graph::host_field(bodies, node);
    require(std::hypot(exact.output[node][0] - host[0], exact.output[node][1] - host[1]) <=
                2048 * 0x1p-23 * host[3],
            "exact repulsion");
  }
  fmt::print("Exact repulsion, {} nodes: {:.0f} G pairs/s\n", bodies.size(),
             std::pow(bodies.size(), 2) / exact.seconds * 1e-9);
}

}  // namespace

void time_graphs(const Context& context, int scale) {
  const EdgeList large = edges_of(inputs::matrix(scale, true));
  for (const bool weighted : {false, true}) time_pagerank(context, large, weighted);
  // Five entries in eight leave 10 edges a node.
  for (const bool rmat : {false, true})
    time_layout(context, rmat ? "R-MAT" : "uniform", edges_of(inputs::matrix(scale - 2, rmat), 5));
}
