#include <cmath>

#include "gpuassay/gpuassay.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

namespace gpuassay::test {
namespace {

using Floats = std::vector<float>;
constexpr auto springs = LayoutAlgorithm::fruchterman_reingold;

class SpringLayouts : public OnBackend {};
GPUASSAY_ON_BACKENDS(SpringLayouts);

TEST_P(SpringLayouts, EightIterationsMatchNetworkX) {
  const Graph graph(Context(options()),
                    {6, {0, 1, 2, 2, 3, 4}, {1, 2, 0, 3, 4, 5}, {1, 2, 0.5, 1, 3, 1}});
  // From NetworkX 3.7's spring_layout with iterations=8 and scale=None.
  const std::vector<double> expected{-0.35561, 0.02213, -0.2259, 0.38653, 0.16427, 0.33996,
                                     0.74338,  0.34447, 0.94535, 0.62012, 0.85006, 1.11881};
  for (const Repulsion method : {Repulsion::exact, Repulsion::grid}) {
    Layout layout(graph, {.repulsion = method,
                          .start = {0, 0, .1F, .4F, .4F, .7F, .9F, .1F, .6F, .5F, .5F, .9F},
                          .algorithm = springs,
                          .cooling_iterations = 8});
    layout.step(3);
    const LayoutState state = layout.settle();
    EXPECT_TRUE(state.settled);
    EXPECT_EQ(state.iterations, 8);
    layout.step(5);
    EXPECT_THAT(layout.positions(), testing::Pointwise(testing::DoubleNear(1e-4), expected));
  }
}

TEST_P(SpringLayouts, TwoNodesSettleWhereTheirForcesBalanceEvenFromOnePoint) {
  // They balance where k² / d = 8 d² / k, and k is 1 / √2.
  Layout layout(Graph(Context(options()), {2, {0}, {1}, {8}}),
                {.dimensions = 3, .start = Floats(6, 0.5), .algorithm = springs});
  EXPECT_TRUE(layout.settle().settled);
  const Floats at = layout.positions();
  // Each node's last step is 0.2 / 301.
  EXPECT_NEAR(std::hypot(at[0] - at[3], at[1] - at[4], at[2] - at[5]), std::sqrt(0.125), 0.4 / 301);
}

TEST_P(SpringLayouts, GravityHoldsComponentsTogether) {
  // Each node is d / 2 from the centre, so they balance where k² / d = d / 2.
  Layout layout(Graph(Context(options()), {2}), {.start = {0, 0, 1, 1}, .algorithm = springs});
  layout.settle();
  const Floats at = layout.positions();
  EXPECT_NEAR(std::hypot(at[0] - at[2], at[1] - at[3]), 1, 0.4 / 301);
}

TEST_P(SpringLayouts, APinWarmsALayoutThatHasCooled) {
  const Graph graph(Context(options()), {2, {0}, {1}});
  Layout layout(graph, {.start = {0, 0, 1, 0}, .algorithm = springs, .cooling_iterations = 40});
  layout.settle();
  const float before = layout.positions()[2];
  layout.pin(0, Floats{5, 0});
  EXPECT_EQ(layout.settle().iterations, 44);
  EXPECT_EQ(layout.positions()[0], 5);
  // The free node follows, by steps of 5, 4, 3 and 2 times 0.1 / 41.
  EXPECT_NEAR(layout.positions()[2] - before, 1.4 / 41, 1e-6);
  EXPECT_THAT([&] { Layout(graph, {.algorithm = springs, .cooling_iterations = 0}); },
              throws(ErrorCode::invalid_argument, "cooling"));
}

}  // namespace
}  // namespace gpuassay::test
