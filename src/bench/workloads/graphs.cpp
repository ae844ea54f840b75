// PageRank iterations.
#include <fmt/format.h>

#include <cmath>
#include <random>

#include "bench/families.hpp"
#include "bench/workloads/workload.hpp"
#include "graph/adjacency.hpp"
#include "graph/pagerank.hpp"

namespace gpuassay::bench {
namespace {

constexpr std::uint32_t base_nodes = pattern_period;
constexpr int iterations = 2;

/// The timed graph is many copies of this base graph, with each arc redirected to come from some
/// other copy. The copies are then connected, yet each node's rank is still the rank of its
/// original divided by the number of copies.
struct Base {
  Words offsets{0};
  Words sources;
  std::vector<double> inverses = std::vector<double>(base_nodes);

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
  }

  std::vector<double> ranks_after(std::uint64_t count) const {
    std::vector<double> ranks(base_nodes, 1.0 / base_nodes);
    for (std::uint64_t i = 0; i < count; ++i) advance(ranks);
    return ranks;
  }

  void advance(std::vector<double>& ranks) const {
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

/// The arrays of the timed graph that have an element for each node.
struct CopiedNodes {
  Words offsets{0};
  std::vector<float> inverses;

  CopiedNodes(const Base& base, std::uint32_t copies) {
    for (std::uint32_t copy = 0; copy < copies; ++copy) {
      for (const std::uint32_t end : std::span(base.offsets).subspan(1))
        offsets.push_back(copy * base.offsets.back() + end);
      inverses.insert(inverses.end(), base.inverses.begin(), base.inverses.end());
    }
  }
};

/// Generates the source node of each arc. `a` is the number of copies, and `b` the arcs in a copy.
gpu::Shader source_generator() {
  return generator(
      fmt::format("(i / b + shuffled(i % b, 0xffffffffu) % a) % a * {}u + entry(i)", base_nodes));
}

Pass pagerank_pass(Workbench& bench, std::uint64_t bytes) {
  const auto base =
      bench.shared("pagerank", [&] { return std::make_shared<const Base>(bench.seed()); });
  const Context context = bench.context();
  const std::uint32_t base_arcs = base->offsets.back();
  const std::uint32_t copies = word(std::max<std::uint64_t>(1, bytes / 4 / base_arcs));
  const std::uint64_t arcs = std::uint64_t{copies} * base_arcs;
  const auto nodes = bench.shared(
      "pagerank nodes", [&] { return std::make_shared<const CopiedNodes>(*base, copies); }, copies);
  const auto& [offsets, inverses] = *nodes;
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
  const auto verify = [=](Verifier& verifier, std::uint64_t passes) {
    verifier.expect(walk.ranks().bytes(), [=](const Words& words) {
      // All terms are positive, and no sum is over 256 roundings deep.
      const double tolerance = static_cast<double>(passes * iterations) * 256 * 0x1p-23;
      const std::vector<double> base_ranks = base->ranks_after(passes * iterations);
      for (std::size_t node = 0; node < words.size(); ++node) {
        const double expected = base_ranks[node % base_nodes] / copies;
        require_close(node, std::bit_cast<float>(words[node]), expected, tolerance * expected);
      }
    });
  };
  return {.commands = recorded(context,
                               [&](Batch& batch) {
                                 for (int i = 0; i < iterations; ++i) walk.advance(batch);
                               }),
          .work = static_cast<double>(arcs * iterations),
          .working_set = 4 * arcs + 20 * inverses.size(),
          .output = walk.ranks().bytes(),
          .proof = PassProof::rewritten_output,
          .setup = setup,
          .verify = verify,
          .tuned = {{"nodes", static_cast<std::int64_t>(inverses.size())},
                    {"arcs", static_cast<std::int64_t>(arcs)}},
          .demand = {{.operations = 1, .bytes = 4}}};
}

void rehearse_pagerank(Batch& batch) {
  const Context& context = batch.context();
  const SparseMatrix no_arcs(context, {1, context.allocate<std::uint32_t>(2), {}});
  graph::PageRank(context, no_arcs, context.allocate<float>(1), {}).start(batch);
}

}  // namespace

std::vector<Definition> graph_workloads() {
  const auto all_shaders = [](const primitives::Tuning& tuning) {
    primitives::Shaders all = shaders(tuning, primitives::Spmv{.weighted = false});
    all.push_back(source_generator());
    // SparseMatrix checks the column indices.
    std::ranges::move(primitives::shaders(tuning, detail::Reduce{.op = Builtin::max}),
                      std::back_inserter(all));
    return all;
  };
  return {{.id = "pagerank",
           .group = "workloads",
           .unit = "arc/s",
           .summary = "Iterations of the library's PageRank, on a graph with a few popular nodes",
           .counted = "Arcs times iterations. The ceiling is the rate at which the source of each "
                      "arc can be read.",
           .checked = "Every rank must equal the host's after all the iterations of a sample, "
                      "within rounding.",
           .ceiling = {{"read-linear", 4}},
           .kernels = {workload_kernel(
               {"pagerank", all_shaders, own_array_bytes, pagerank_pass,
                in_words("Arcs, at least 65,536, rounded to steps of about that many",
                         [](std::uint64_t size) { return size < 65536 ? 0 : size; }),
                rehearse_pagerank})}}};
}

}  // namespace gpuassay::bench
