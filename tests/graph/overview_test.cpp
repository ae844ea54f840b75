#include "gpuassay/gpuassay.hpp"
#include "support/backends.hpp"

namespace gpuassay::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Overview : public OnBackend {};
GPUASSAY_ON_BACKENDS(Overview);

/// Nodes 1, 3, 4 and 6 are joined, and so are 0 and 5. Node 2 is alone, and node 7 has only a loop.
/// The edge from 1 to 3 is listed twice, and once the other way.
EdgeList islands(bool undirected) {
  return {8,
          {3, 1, 1, 3, 6, 4, 0, 7},
          {1, 3, 3, 4, 4, 4, 5, 7},
          {9, 7, 1000, -2.5, 0.25, 3, 5, 6},
          undirected};
}

TEST_P(Overview, WeightedDegreesAddWeightsOfEitherSign) {
  const Context gpu(options());
  const WeightedDegrees directed = weighted_degrees(Graph(gpu, islands(false)));
  EXPECT_THAT(gpu.download(directed.in), ElementsAre(0, 9, 0, 1000, 0.75, 5, 0, 6));
  EXPECT_THAT(gpu.download(directed.out), ElementsAre(5, 1000, 0, 6.5, 3, 0, 0.25, 6));
  EXPECT_THAT(gpu.download(weighted_degrees(Graph(gpu, islands(true))).out),
              ElementsAre(5, 1000, 0, 997.5, 0.75, 5, 0.25, 6));
  EXPECT_THAT(gpu.download(weighted_degrees(Graph(gpu, {3, {0, 0}, {1, 2}})).out),
              ElementsAre(2, 0, 0));
  EXPECT_THAT(gpu.download(weighted_degrees(Graph(gpu, {2})).in), ElementsAre(0, 0));
}

TEST_P(Overview, TheSummaryCountsAsNetworkXDoes) {
  const Context gpu(options());
  // The degrees are 1 2 0 3 4 1 1 2.
  const GraphSummary directed = summarize(Graph(gpu, islands(false)));
  EXPECT_THAT(directed, testing::FieldsAre(8, 7, 1, 2, 1, true, testing::DoubleEq(7.0 / 56), 0, 1.5,
                                           1.75, 4, ElementsAre(4, 2, 1, 1)));
  // The degrees are 1 1 0 2 4 1 1 2.
  const GraphSummary undirected = summarize(Graph(gpu, islands(true)));
  EXPECT_THAT(undirected, testing::FieldsAre(8, 6, 2, 2, 1, false, testing::DoubleEq(6.0 / 28), 0,
                                             1, 1.5, 4, ElementsAre(4, 2, 1, 1)));
  EXPECT_THAT(summarize(Graph(gpu, {1})),
              testing::FieldsAre(1, 0, 0, 0, 1, true, 0, 0, 0, 0, 0, ElementsAre(1)));
  EXPECT_THAT(summarize(Graph(gpu, {})).component_sizes, IsEmpty());
}

TEST_P(Overview, TheLargestComponentKeepsItsEdgesWeightsAndDirections) {
  const Context gpu(options());
  const Graph whole(gpu, islands(false));
  EXPECT_FALSE(is_connected(whole));
  const auto [directed, nodes] = largest_component(whole);
  EXPECT_THAT(gpu.download(nodes), ElementsAre(1, 3, 4, 6));
  EXPECT_TRUE(is_connected(directed));
  EXPECT_EQ(directed.edges(), 5);
  EXPECT_THAT(gpu.download(weighted_degrees(directed).out), ElementsAre(1000, 6.5, 3, 0.25));

  const Graph undirected = largest_component(Graph(gpu, islands(true))).graph;
  EXPECT_EQ(undirected.edges(), 4);
  EXPECT_EQ(undirected.repeated_edges(), 0);
  EXPECT_THAT(gpu.download(weighted_degrees(undirected).in), ElementsAre(1000, 997.5, 0.75, 0.25));
}

TEST_P(Overview, GraphsWithNoEdgesHaveALargestComponent) {
  const Context gpu(options());
  EXPECT_THAT(gpu.download(largest_component(Graph(gpu, {3})).nodes), ElementsAre(0));
  EXPECT_EQ(largest_component(Graph(gpu, {})).graph.nodes(), 0);
  EXPECT_TRUE(is_connected(Graph(gpu, {})));
  EXPECT_FALSE(is_connected(Graph(gpu, {2})));
}

}  // namespace
}  // namespace gpuassay::test
