#include <cmath>
#include <numeric>
#include <random>

#include "gpuassay/gpuassay.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

namespace gpuassay::test {
namespace {

using testing::ElementsAre;
using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;

class Graphs : public OnBackend {};
GPUASSAY_ON_BACKENDS(Graphs);

/// Row i holds the arcs out of node i.
Matrix dense(const EdgeList& edges) {
  Matrix a(edges.nodes, Vector(edges.nodes));
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    double& entry = a[edges.sources[i]][edges.targets[i]];
    entry = (edges.repeats == Repeats::add ? entry : 0) +
            (edges.weights.empty() ? 1 : edges.weights[i]);
    if (edges.undirected) a[edges.targets[i]][edges.sources[i]] = entry;
  }
  return a;
}

Vector times(const Matrix& a, const Vector& x, bool transposed) {
  Vector y(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (std::size_t j = 0; j < x.size(); ++j) y[i] += (transposed ? a[j][i] : a[i][j]) * x[j];
  }
  return y;
}

Vector scaled(Vector x, int power) {
  double norm = 0;
  for (const double value : x) norm += std::pow(value, power);
  for (double& value : x) value /= std::pow(norm, 1.0 / power);
  return x;
}

template <class Step>
Vector fixed_point(std::size_t nodes, const Step& step) {
  Vector x(nodes, 1.0 / static_cast<double>(nodes));
  for (int i = 0; i < 500; ++i) x = step(x);
  return x;
}

Vector plus(Vector x, double factor, const Vector& y) {
  for (std::size_t i = 0; i < x.size(); ++i) x[i] += factor * y[i];
  return x;
}

/// Iteration stops at a change of 1e-6, which leaves 1e-4 for any ratio of eigenvalues up to 0.99.
void expect_close(const Graph& graph, const Buffer<float>& scores, const Vector& expected) {
  const std::vector<float> found = graph.context().download(scores);
  double error = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) error += std::abs(found.at(i) - expected[i]);
  EXPECT_LT(error, 1e-4 * std::reduce(expected.begin(), expected.end()));
}

/// With self-loops and repeats; the last nodes have no arcs out, and the very last none at all.
EdgeList tangled(bool undirected, bool weighted, Repeats repeats) {
  std::mt19937 random(7);
  EdgeList edges{.nodes = 30, .undirected = undirected, .repeats = repeats};
  for (int i = 0; i < 200; ++i) {
    edges.sources.push_back(static_cast<std::uint32_t>(random() % 25));
    edges.targets.push_back(static_cast<std::uint32_t>(random() % 29));
    if (weighted) edges.weights.push_back(static_cast<float>(random() % 20) / 4);
  }
  return edges;
}

TEST_P(Graphs, CentralitiesEqualThoseOfADenseMatrix) {
  const Context gpu(options());
  for (int form = 0; form < 8; ++form) {
    SCOPED_TRACE(form);
    const EdgeList edges =
        tangled(form % 2 == 1, form / 2 % 2 == 1, form < 4 ? Repeats::keep_last : Repeats::add);
    const Graph graph(gpu, edges);
    const Matrix a = dense(edges);
    const std::size_t n = edges.nodes;

    std::vector<float> favoured(n);
    favoured[3] = favoured[29] = 2;
    for (const auto& weights : {std::vector<float>(), favoured}) {
      const Vector p =
          scaled(weights.empty() ? Vector(n, 1) : Vector(weights.begin(), weights.end()), 1);
      Matrix walk = a;
      for (Vector& row : walk) row = std::ranges::max(row) > 0 ? scaled(row, 1) : p;
      expect_close(graph, pagerank(graph, {.personalization = weights}).scores,
                   fixed_point(n, [&](const Vector& x) {
                     return scaled(plus(times(walk, x, true), 0.15 / 0.85, p), 1);
                   }));
    }
    const Vector hubs = fixed_point(
        n, [&](const Vector& x) { return scaled(times(a, times(a, x, true), false), 1); });
    const Hits found = hits(graph);
    expect_close(graph, found.hubs, hubs);
    expect_close(graph, found.authorities, scaled(times(a, hubs, true), 1));
    expect_close(graph, eigenvector_centrality(graph).scores, fixed_point(n, [&](const Vector& x) {
                   return scaled(plus(x, 1, times(a, x, true)), 2);
                 }));
    expect_close(
        graph, katz_centrality(graph, {.alpha = 0.01}).scores,
        scaled(fixed_point(
                   n, [&](const Vector& x) { return plus(Vector(n, 1), 0.01, times(a, x, true)); }),
               2));
  }
}

TEST_P(Graphs, APathOfThreeDoesNotOscillateAtAnyScaleOfWeights) {
  const Context gpu(options());
  for (const float weight : {1.0F, 3e38F, 1e-35F}) {
    const Graph path(gpu, {3, {0, 1}, {1, 2}, {weight, weight}, true});
    expect_close(path, eigenvector_centrality(path).scores, {0.5, std::sqrt(0.5), 0.5});
  }
}

TEST_P(Graphs, AStarWithAMillionLeaves) {
  constexpr std::size_t leaves = 1'000'000;
  EdgeList edges{
      leaves + 1, std::vector<std::uint32_t>(leaves), std::vector<std::uint32_t>(leaves), {}, true};
  std::iota(edges.targets.begin(), edges.targets.end(), 1);
  const Graph star(Context(options()), edges);
  const auto centred = [&](double centre, double leaf) {
    Vector scores(leaves + 1, leaf);
    scores[0] = centre;
    return scores;
  };
  const double centre = (0.85 + 0.15 / (leaves + 1)) / 1.85;
  const Centrality ranks = pagerank(star);
  EXPECT_TRUE(ranks.convergence.ok());
  expect_close(star, ranks.scores, centred(centre, (1 - centre) / leaves));
  const Centrality vector = eigenvector_centrality(star);
  EXPECT_TRUE(vector.convergence.ok());
  expect_close(star, vector.scores, centred(std::sqrt(0.5), std::sqrt(0.5 / leaves)));
}

TEST_P(Graphs, KatzThatDivergesNamesAnAlphaThatDoesNot) {
  const Graph graph(Context(options()), tangled(true, true, Repeats::add));
  const Katz diverged = katz_centrality(graph);
  EXPECT_EQ(diverged.convergence.outcome, Outcome::diverged);
  EXPECT_EQ(katz_centrality(graph, {diverged.usable_alpha.value_or(1)}).convergence.outcome,
            Outcome::converged);
}

TEST_P(Graphs, DegreesRepeatsAndComponents) {
  const Context gpu(options());
  const Graph graph(gpu, {7, {1, 6, 6, 4, 4, 5}, {2, 3, 3, 3, 4, 5}});
  EXPECT_EQ(graph.repeated_edges(), 1);
  EXPECT_THAT(gpu.download(degrees(graph).in), ElementsAre(0, 0, 1, 2, 1, 1, 0));
  EXPECT_THAT(gpu.download(degrees(graph).out), ElementsAre(0, 1, 0, 0, 2, 1, 1));
  EXPECT_THAT(gpu.download(components(graph).labels), ElementsAre(2, 1, 1, 0, 0, 3, 0));

  std::vector<std::uint32_t> order(200'000);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.begin() + 100'000, std::mt19937(1));
  EXPECT_EQ(components(Graph(gpu, {order.size() + 1,
                                   {order.begin() + 1, order.end()},
                                   {order.begin(), order.end() - 1}}))
                .count,
            2);
}

TEST_P(Graphs, NoNodesNoEdgesAndMistakes) {
  const Context gpu(options());
  for (const std::size_t nodes : {0, 4}) {
    const Graph bare(gpu, {nodes});
    EXPECT_THAT(gpu.download(pagerank(bare).scores),
                testing::AllOf(testing::SizeIs(nodes), testing::Each(testing::FloatEq(0.25))));
    EXPECT_THAT(gpu.download(eigenvector_centrality(bare).scores), testing::Each(0.5));
    EXPECT_THAT(gpu.download(hits(bare).hubs), testing::Each(0.25));
    EXPECT_EQ(components(bare).count, nodes);
  }
  EXPECT_THAT([&] { Graph(gpu, {2, {0}, {2}}); }, throws(ErrorCode::invalid_argument, "node 2"));
  EXPECT_THAT([&] { Graph(gpu, {2, {0}, {1}, {NAN}}); },
              throws(ErrorCode::invalid_argument, "not finite"));
  EXPECT_THAT([&] { pagerank(Graph(gpu, {2, {0}, {1}, {-1}})); },
              throws(ErrorCode::invalid_argument, "negative"));
  EXPECT_THAT([&] { Graph(gpu, {std::size_t{1} << 31}); },
              throws(ErrorCode::too_large, "2147483648 nodes"));
}

}  // namespace
}  // namespace gpuassay::test
