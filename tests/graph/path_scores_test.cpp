#include <cmath>
#include <numeric>
#include <set>

#include "gpuassay/gpuassay.hpp"
#include "graph/paths/searches.hpp"
#include "sample_graphs.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

namespace gpuassay::test {
namespace {

class PathScores : public OnBackend {};
GPUASSAY_ON_BACKENDS(PathScores);

/// The distance to each node, and the number of shortest paths, by Dijkstra's method.
struct Reach {
  Reach(const ArcLists& arcs, std::uint32_t source)
      : length(arcs.size(), INFINITY), paths(arcs.size()) {
    length[source] = 0;
    paths[source] = 1;
    for (std::set<std::pair<double, std::uint32_t>> open{{0, source}}; !open.empty();) {
      const auto [so_far, node] = open.extract(open.begin()).value();
      for (const auto& [other, weight] : arcs[node]) {
        if (so_far + weight < length[other]) {
          open.erase({length[other], other});
          open.insert({length[other] = so_far + weight, other});
          paths[other] = 0;
        }
        if (so_far + weight == length[other]) paths[other] += paths[node];
      }
    }
  }

  std::vector<double> length;
  std::vector<double> paths;
};

/// The scores straight from their definitions, with no dependencies worked back.
struct AllPairs {
  AllPairs(const EdgeList& edges, bool weighted) : arcs(arc_lists(edges, weighted)) {
    for (std::uint32_t node = 0; node < edges.nodes; ++node) from.emplace_back(arcs, node);
  }

  /// Sums, over the targets, the share of paths from `source` that go to `a`, then `gap` further to
  /// `b`, and on from there.
  double through(std::uint32_t source, std::uint32_t a, std::uint32_t b, double gap) const {
    const Reach& start = from[source];
    if (start.paths[a] == 0 || start.length[a] + gap != start.length[b]) return 0;
    double sum = 0;
    for (std::uint32_t end = 0; end < from.size(); ++end) {
      if (start.paths[end] > 0 && start.length[b] + from[b].length[end] == start.length[end])
        sum += start.paths[a] * from[b].paths[end] / start.paths[end];
    }
    return sum;
  }

  std::vector<double> betweenness(const std::vector<std::uint32_t>& sources) const {
    std::vector<double> scores(from.size());
    for (std::uint32_t node = 0; node < from.size() && from.size() > 2; ++node) {
      const auto others =
          static_cast<double>(std::ssize(sources) - std::ranges::count(sources, node));
      for (const std::uint32_t source : sources) {
        if (source == node || from[source].paths[node] == 0) continue;
        scores[node] +=
            (through(source, node, node, 0) - 1) / others / static_cast<double>(from.size() - 2);
      }
    }
    return scores;
  }

  ArcLists arcs;
  std::vector<Reach> from;
};

/// A score has fewer than 1,000 roundings of 2^-24 in a row, and all of its terms are positive.
void expect_scores(const std::vector<float>& found, const std::vector<double>& expected) {
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i)
    ASSERT_NEAR(found[i], expected[i], 1000 * 0x1p-24 * expected[i]) << i;
}

TEST_P(PathScores, FollowTheirDefinitions) {
  const Context gpu(options());
  for (const EdgeList& edges : assorted_graphs()) {
    const Graph graph(gpu, edges);
    const auto others = static_cast<double>(edges.nodes) - 1;
    for (const bool weighted : {false, true}) {
      SCOPED_TRACE(described(edges) + (weighted ? ", by weights" : ", by arcs"));
      const AllPairs pairs(edges, weighted);
      std::vector<double> close(edges.nodes);
      std::vector<double> harmonic(edges.nodes);
      for (std::size_t node = 0; node < edges.nodes; ++node) {
        double reached = 0;
        double total = 0;
        for (const Reach& source : pairs.from) {
          if (source.paths[node] == 0 || source.length[node] == 0) continue;
          ++reached;
          total += source.length[node];
          harmonic[node] += 1 / source.length[node];
        }
        if (reached > 0) close[node] = reached / total * reached / others;
      }
      expect_scores(gpu.download(closeness(graph, {weighted})), close);
      expect_scores(gpu.download(harmonic_centrality(graph, {weighted})), harmonic);
      for (const std::size_t samples : {edges.nodes + 1, std::size_t{20}}) {
        expect_scores(gpu.download(betweenness(graph, {samples, 3, {weighted}})),
                      pairs.betweenness(graph::sample_nodes(edges.nodes, samples, 3)));
      }
    }
  }
}

TEST_P(PathScores, EveryEdgeGetsItsShareOfPaths) {
  const Context gpu(options());
  for (const EdgeList& edges : {knotted(120, 700, false), with_weights(knotted(120, 500, true)),
                                EdgeList{2, {0}, {1}}, EdgeList{}}) {
    SCOPED_TRACE(described(edges));
    const Graph graph(gpu, edges);
    const AllPairs pairs(edges, true);
    const EdgeValues found = edge_betweenness(graph, {.paths = {.weighted = true}});
    const auto sources = gpu.download(found.sources);
    const auto targets = gpu.download(found.targets);
    ASSERT_EQ(sources.size(), graph.edges());
    std::vector<double> expected(sources.size());
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const double gap = pairs.arcs[sources[i]].at(targets[i]);
      for (std::uint32_t source = 0; source < edges.nodes; ++source) {
        expected[i] += pairs.through(source, sources[i], targets[i], gap);
        if (edges.undirected) expected[i] += pairs.through(source, targets[i], sources[i], gap);
      }
      expected[i] /= static_cast<double>(edges.nodes * (edges.nodes - 1));
    }
    expect_scores(gpu.download(found.values), expected);
  }
}

TEST_P(PathScores, PathCountsSurviveALargeGrid) {
  // Opposite corners have 2^313 shortest paths between them.
  constexpr std::size_t side = 160;
  constexpr std::size_t samples = 100;
  const Context gpu(options());
  const Graph graph(gpu, lattice(side, side));
  std::vector<double> shares;
  const std::vector<float> scores = gpu.download(betweenness(
      graph, {samples, 1, {.on_progress = [&](double share) { shares.push_back(share); }}}));
  EXPECT_TRUE(std::ranges::is_sorted(shares) && shares.front() == 0 && shares.back() == 1);

  // The paths between two nodes of a grid are counted by a binomial coefficient.
  std::vector<double> log_factorial(2 * side);
  for (std::size_t n = 2; n < 2 * side; ++n) log_factorial[n] = log_factorial[n - 1] + std::log(n);
  const auto apart = [](std::size_t a, std::size_t b) {
    return std::pair(std::abs(static_cast<int>(a % side) - static_cast<int>(b % side)),
                     std::abs(static_cast<int>(a / side) - static_cast<int>(b / side)));
  };
  const auto log_paths = [&](std::pair<int, int> d) {
    return log_factorial[d.first + d.second] - log_factorial[d.first] - log_factorial[d.second];
  };
  const std::vector<std::uint32_t> sources = graph::sample_nodes(side * side, samples, 1);
  for (const std::size_t node : {side * 80 + 81, side * 3 + 150, side * 159 + 40}) {
    ASSERT_EQ(std::ranges::count(sources, node), 0);
    double sum = 0;
    for (const std::uint32_t source : sources) {
      for (std::size_t end = 0; end < side * side; ++end) {
        const auto [first, second, whole] =
            std::tuple(apart(source, node), apart(node, end), apart(source, end));
        if (end != node &&
            whole == std::pair(first.first + second.first, first.second + second.second))
          sum += std::exp(log_paths(first) + log_paths(second) - log_paths(whole));
      }
    }
    expect_scores({scores[node]}, {sum / samples / (side * side - 2)});
  }
}

TEST_P(PathScores, RefuseWhatHasNoAnswer) {
  const Context gpu(options());
  const Graph graph(gpu, {3, {0, 1}, {1, 2}, {1, 0}});
  EXPECT_THAT([&] { closeness(graph, {true}); }, throws(ErrorCode::invalid_argument, "zero"));
  EXPECT_THAT([&] { betweenness(graph, {0}); }, throws(ErrorCode::invalid_argument, "samples"));
  EXPECT_THAT(gpu.download(betweenness(graph)), testing::ElementsAre(0, 0.5, 0));
}

}  // namespace
}  // namespace gpuassay::test
