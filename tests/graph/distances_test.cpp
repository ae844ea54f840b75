#include <cmath>
#include <numeric>

#include "gpuassay/gpuassay.hpp"
#include "sample_graphs.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

namespace gpuassay::test {
namespace {

class Lengths : public OnBackend {};
GPUASSAY_ON_BACKENDS(Lengths);

std::vector<float> relaxed_until_still(const ArcLists& arcs, std::size_t source) {
  std::vector<float> best(arcs.size(), INFINITY);
  best[source] = 0;
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t node = 0; node < arcs.size(); ++node) {
      for (const auto& [other, weight] : arcs[node]) {
        const float offered = best[node] + static_cast<float>(weight);
        changed |= offered < best[other];
        best[other] = std::min(best[other], offered);
      }
    }
  }
  return best;
}

/// The distances must be exact, and the predecessors must be a tree of shortest paths.
void expect_distances(const Graph& graph, const EdgeList& edges, std::uint32_t source,
                      bool unweighted = false) {
  SCOPED_TRACE(described(edges) + (unweighted ? ", by arcs" : ", by weights"));
  const ArcLists arcs = arc_lists(edges, !unweighted);
  const Distances found = distances(graph, source, {.unweighted = unweighted});
  ASSERT_FALSE(found.negative_cycle);
  const std::vector<float> lengths = graph.context().download(found.distances);
  ASSERT_EQ(lengths, relaxed_until_still(arcs, source));
  std::vector<std::uint32_t> before = graph.context().download(found.predecessors);
  for (std::uint32_t node = 0; node < edges.nodes; ++node) {
    ASSERT_EQ(before[node] == no_node, node == source || std::isinf(lengths[node])) << node;
    if (before[node] == no_node) continue;
    ASSERT_EQ(lengths[before[node]] + static_cast<float>(arcs[before[node]].at(node)),
              lengths[node]);
  }
  for (int doubling = 0; doubling < 20; ++doubling) {
    for (std::uint32_t& node : before) node = node == no_node ? node : before[node];
  }
  EXPECT_THAT(before, testing::Each(no_node)) << "the predecessors have a cycle";
}

TEST_P(Lengths, DistancesAreExact) {
  const Context gpu(options());
  std::vector<EdgeList> all = assorted_graphs();
  all.pop_back();
  all.insert(all.end(), {with_weights(knotted(60000, 200000, false)), lattice(3000, 1),
                         with_weights(lattice(150, 90))});
  for (const EdgeList& edges : all) {
    const Graph graph(gpu, edges);
    for (const std::size_t source : {std::size_t{0}, edges.nodes / 2, edges.nodes - 1}) {
      for (const bool unweighted : {false, true})
        expect_distances(graph, edges, static_cast<std::uint32_t>(source), unweighted);
    }
  }
}

TEST_P(Lengths, AWideLevelFindsAHubByItsLastArcAndGoesOnAlongATail) {
  // Node 0 reaches the nodes from 1000 to 1999. Of the 1000 nodes that lead to the hub 2000, only
  // the last is among them. The hub 2001 is never reached, and a path of 40 nodes follows the
  // first.
  EdgeList edges{.nodes = 2042};
  const auto link = [&](std::uint32_t from, std::uint32_t to) {
    edges.sources.push_back(from);
    edges.targets.push_back(to);
  };
  for (std::uint32_t node = 1; node <= 1000; ++node) {
    link(0, 999 + node);
    link(999 + node, 0);
    link(node, 2000);
    if (node < 1000) link(node, 2001);
  }
  for (std::uint32_t node = 2002; node < edges.nodes; ++node)
    link(node == 2002 ? 2000 : node - 1, node);
  expect_distances(Graph(Context(options()), edges), edges, 0);
}

TEST_P(Lengths, ArcsOfNoLengthMakeNoCycleOfPredecessors) {
  const Context gpu(options());
  EdgeList absorbed = with_weights(lattice(12, 12));
  for (float& weight : absorbed.weights) weight = weight > 3 ? 3e20F : weight / 7;
  for (const EdgeList& edges :
       {with_weights(knotted(300, 1200, true), 0), with_weights(lattice(30, 30), 0), absorbed})
    expect_distances(Graph(gpu, edges), edges, 5);
}

TEST_P(Lengths, NegativeWeightsWork) {
  // Adding a difference of heights to each arc leaves the length of every cycle as it was.
  EdgeList edges = with_weights(knotted(300, 1200, false), 0);
  for (std::size_t i = 0; i < edges.weights.size(); ++i) {
    edges.weights[i] +=
        static_cast<float>(edges.sources[i] % 23) - static_cast<float>(edges.targets[i] % 23);
  }
  expect_distances(Graph(Context(options()), edges), edges, 7);
}

TEST_P(Lengths, ANegativeCycleIsReportedOnlyIfItIsReached) {
  const Context gpu(options());
  const EdgeList edges{100000, {0, 1, 2, 3, 3, 6}, {1, 2, 3, 1, 4, 6}, {5, 1, -3, 1, 2, -1}};
  const Graph graph(gpu, edges);
  std::size_t rounds = 0;
  EXPECT_TRUE(distances(graph, 0, {.on_progress = [&](auto now) { rounds = now; }}).negative_cycle);
  EXPECT_LT(rounds, 20U) << "the cycle must be seen, and not waited for";
  EXPECT_TRUE(distances(graph, 6).negative_cycle);
  expect_distances(graph, edges, 4);
  expect_distances(graph, edges, 0, true);
  EXPECT_TRUE(distances(Graph(gpu, {3, {0, 1}, {1, 2}, {4, -1}, true}), 0).negative_cycle);
}

TEST_P(Lengths, ASourceMustBeANode) {
  const Graph graph(Context(options()), {3});
  EXPECT_THAT([&] { distances(graph, 3); }, throws(ErrorCode::invalid_argument, "only 3 nodes"));
}

class Trees {
 public:
  explicit Trees(std::size_t nodes) : parents_(nodes) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  /// Returns whether the two were apart.
  bool join(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t top = root(a);
    return std::exchange(parents_[top], root(b)) != root(b);
  }

 private:
  std::uint32_t root(std::uint32_t node) {
    while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
    return node;
  }

  std::vector<std::uint32_t> parents_;
};

TEST_P(Lengths, TheSpanningForestIsAsLightAsKruskals) {
  const Context gpu(options());
  std::vector<EdgeList> all = assorted_graphs();
  all.insert(all.end(), {with_weights(knotted(900, 2000, false), -2), lattice(40000, 1)});
  for (const EdgeList& edges : all) {
    SCOPED_TRACE(described(edges));
    const ArcLists arcs = arc_lists(edges);
    std::multimap<double, std::pair<std::uint32_t, std::uint32_t>> by_weight;
    for (std::uint32_t node = 0; node < edges.nodes; ++node) {
      for (const auto& [other, weight] : arcs[node]) by_weight.insert({weight, {node, other}});
    }
    Trees kruskal(edges.nodes);
    std::vector<float> expected;
    for (const auto& [weight, ends] : by_weight) {
      if (kruskal.join(ends.first, ends.second)) expected.push_back(static_cast<float>(weight));
    }

    const EdgeValues forest = spanning_forest(Graph(gpu, edges));
    const auto sources = gpu.download(forest.sources);
    const auto targets = gpu.download(forest.targets);
    std::vector<float> weights = gpu.download(forest.values);
    Trees ours(edges.nodes);
    for (std::size_t i = 0; i < weights.size(); ++i) {
      ASSERT_EQ(weights[i], arcs[sources[i]].at(targets[i]));
      ASSERT_TRUE(ours.join(sources[i], targets[i]));
    }
    std::ranges::sort(weights);
    EXPECT_EQ(weights, expected);
  }
}

}  // namespace
}  // namespace gpuassay::test
