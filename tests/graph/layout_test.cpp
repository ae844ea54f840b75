#include <cmath>
#include <random>

#include "gpuassay/gpuassay.hpp"
#include "graph/layout/field.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

namespace gpuassay::test {
namespace {

using graph::Vec4;
using Floats = std::vector<float>;

class Layouts : public OnBackend {};
GPUASSAY_ON_BACKENDS(Layouts);

/// Clumps of very different widths, unless `clumps` is 1.
std::vector<Vec4> scattered(std::size_t nodes, unsigned dimensions, std::size_t clumps) {
  std::mt19937 random(3);
  std::uniform_real_distribution<float> unit(-1, 1);
  std::vector<Vec4> bodies(nodes);
  for (std::size_t i = 0; i < nodes; ++i) {
    const auto clump = static_cast<float>(i % clumps);
    for (unsigned axis = 0; axis < dimensions; ++axis)
      bodies[i][axis] = 900 * std::sin(clump * static_cast<float>(axis + 2)) +
                        unit(random) * 500 / (1 + clump * clump);
    bodies[i][3] = static_cast<float>(1 + random() % 9);
  }
  return bodies;
}

graph::FieldErrors errors_of(const Context& gpu, const std::vector<Vec4>& bodies,
                             unsigned dimensions, Repulsion method) {
  const graph::Field field(gpu, gpu.upload(bodies), dimensions, method);
  Batch batch(gpu);
  field.record(batch);
  batch.submit();
  std::vector<Vec4> exact(bodies.size());
  for (std::size_t i = 0; i < bodies.size(); ++i)
    std::ranges::transform(graph::host_field(bodies, i), exact[i].begin(),
                           [](double x) { return static_cast<float>(x); });
  return graph::field_errors(gpu.download(field.values()), exact);
}

TEST_P(Layouts, ExactRepulsionEqualsTheHosts) {
  const Context gpu(options());
  for (const unsigned dimensions : {2, 3}) {
    // A sum of n terms rounds n times.
    for (const std::size_t nodes : {2, 129, 1500})
      EXPECT_LT(
          errors_of(gpu, scattered(nodes, dimensions, 1), dimensions, Repulsion::exact).greatest,
          static_cast<double>(nodes + 8) * 0x1p-23);
  }
}

TEST_P(Layouts, TheGridIsNearOnEvenAndClumpyPointsWithAnOutlier) {
  const Context gpu(options());
  for (const unsigned dimensions : {2, 3}) {
    for (const auto& [nodes, clumps] : {std::pair{9, 1}, {4097, 1}, {3000, 20}}) {
      std::vector<Vec4> bodies = scattered(nodes, dimensions, clumps);
      if (clumps > 1) bodies[7][0] = 1e7;
      const graph::FieldErrors errors = errors_of(gpu, bodies, dimensions, Repulsion::grid);
      EXPECT_TRUE(errors.acceptable()) << dimensions << "D, " << nodes << ": " << errors.median
                                       << " " << errors.high << " " << errors.greatest;
    }
  }
}

TEST_P(Layouts, FiveIterationsMatchNetworkX) {
  const Context gpu(options());
  const Graph graph(gpu, {6, {0, 1, 2, 2, 3}, {1, 2, 0, 3, 4}, {1, 2, 0.5, 1, 3}});
  // From NetworkX 3.7. Each layout is 8 wide or more.
  const std::vector<std::pair<LayoutOptions, std::vector<double>>> cases{
      {{},
       {-4.0795, -3.0128, -3.8346, 1.2573, -0.2636, 2.1890, 4.7744, -0.7956, 7.0532, -1.4542,
        3.8567, 9.7128}},
      {{.strong_gravity = true, .linlog = true},
       {-1.1724, -2.1480, -2.1495, 1.3130, 0.5372, 3.1790, 3.4650, -0.9037, 4.7445, 0.8255, 2.9027,
        6.0067}},
      {{.distributed_attraction = true},
       {-5.4386, -4.9938, -5.4119, 2.0237, 0.3584, 3.2352, 5.3767, -2.2321, 8.0203, -1.7071, 5.1565,
        11.5605}}};
  for (auto [settings, expected] : cases) {
    settings.compat = LayoutCompat::networkx;
    settings.start = {0, 0, .1F, .4F, .4F, .7F, .9F, .1F, .6F, .5F, .5F, .9F};
    Layout layout(graph, settings);
    layout.step(5);
    EXPECT_THAT(layout.positions(), testing::Pointwise(testing::DoubleNear(8e-3), expected));
  }
}

TEST_P(Layouts, TwoNodesSettleWhereTheirForcesBalance) {
  // Both have mass 2, so they balance where 2 × 2 × 2 / d = d.
  Layout layout(Graph(Context(options()), {2, {0}, {1}}), {.gravity = 0});
  EXPECT_TRUE(layout.settle().settled);
  const Floats at = layout.positions();
  EXPECT_NEAR(std::hypot(at[0] - at[2], at[1] - at[3]), std::sqrt(8), 0.03);
}

EdgeList pairs(std::uint32_t nodes) {
  EdgeList edges{nodes};
  for (std::uint32_t node = 1; node < nodes; node += 2) {
    edges.sources.push_back(node - 1);
    edges.targets.push_back(node);
  }
  return edges;
}

TEST_P(Layouts, AwkwardStartsEndFiniteAndApart) {
  const Context gpu(options());
  Floats outlier(400, NAN);
  outlier[0] = outlier[1] = 0;
  outlier[2] = outlier[3] = 1e12F;
  for (const Repulsion method : {Repulsion::exact, Repulsion::grid}) {
    for (const auto& [nodes, start] :
         {std::pair{0, Floats()}, {1, {}}, {200, Floats(400, 5)}, {200, outlier}}) {
      Layout layout(Graph(gpu, pairs(nodes)), {.repulsion = method, .start = start});
      layout.settle({.max_iterations = 20});
      const Floats at = layout.positions();
      std::set<std::pair<float, float>> places;
      for (std::size_t i = 0; i < at.size(); i += 2) {
        ASSERT_TRUE(std::isfinite(at[i] + at[i + 1]));
        places.emplace(at[i], at[i + 1]);
      }
      EXPECT_EQ(places.size(), nodes);
    }
  }
}

TEST_P(Layouts, TheSeedDecidesAndReadingChangesNothing) {
  const Graph graph(Context(options()), pairs(300));
  Layout whole(graph, {.dimensions = 3, .exact_max_nodes = 299});
  Layout parted(graph, {.dimensions = 3, .exact_max_nodes = 299});
  Layout other(graph, {.dimensions = 3, .exact_max_nodes = 299, .seed = 2});
  EXPECT_EQ(whole.repulsion(), Repulsion::grid);
  whole.step(5);
  other.step(5);
  parted.step(2);
  EXPECT_NE(parted.positions(), whole.positions());
  parted.step(3);
  EXPECT_EQ(parted.positions(), whole.positions());
  EXPECT_NE(other.positions(), whole.positions());
}

TEST_P(Layouts, APinnedNodeStaysUntilItIsFreed) {
  const Graph graph(Context(options()), pairs(4));
  Layout layout(graph);
  layout.pin(2, Floats{70, -80});
  layout.step(10);
  EXPECT_EQ(layout.positions()[4], 70);
  EXPECT_EQ(layout.positions()[5], -80);
  layout.unpin(2);
  layout.step();
  EXPECT_NE(layout.positions()[4], 70);
  EXPECT_THAT([&] { layout.pin(4); }, throws(ErrorCode::invalid_argument));
  EXPECT_THAT([&] { layout.pin(0, Floats{NAN, 0}); }, throws(ErrorCode::invalid_argument));
  EXPECT_THAT([&] { Layout(graph, {.start = {1}}); },
              throws(ErrorCode::invalid_argument, "every node"));
}

}  // namespace
}  // namespace gpuassay::test
