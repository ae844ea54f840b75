#include <numeric>
#include <set>

#include "gpuassay/gpuassay.hpp"
#include "sample_graphs.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

namespace gpuassay::test {
namespace {

using Labels = std::vector<std::uint32_t>;

class Groups : public OnBackend {};
GPUASSAY_ON_BACKENDS(Groups);

/// For each node, how many arcs join it to each other node. An undirected edge counts once.
ArcLists links_of(const EdgeList& edges) {
  const ArcLists arcs = arc_lists(edges, false);
  ArcLists links(edges.nodes);
  for (std::uint32_t node = 0; node < edges.nodes; ++node) {
    for (const auto& [other, one] : arcs[node]) {
      if (other == node) continue;
      links[node][other] += one;
      if (!edges.undirected) links[other][node] += one;
    }
  }
  return links;
}

TEST_P(Groups, TrianglesAndClusteringFollowTheirDefinitions) {
  const Context gpu(options());
  for (const EdgeList& edges : assorted_graphs()) {
    SCOPED_TRACE(described(edges));
    const ArcLists links = links_of(edges);
    const Triangles found = triangles(Graph(gpu, edges));
    const Labels counts = gpu.download(found.counts);
    const std::vector<float> clustering = gpu.download(found.clustering);
    for (std::uint32_t node = 0; node < edges.nodes; ++node) {
      std::uint32_t corners = 0;
      double made = 0;
      double possible = 0;
      for (const auto& [a, to_a] : links[node]) {
        for (const auto& [b, to_b] : links[node]) {
          if (a >= b) continue;
          possible += to_a * to_b * (edges.undirected ? 1 : 2);
          corners += links[a].contains(b) ? 1 : 0;
          if (links[a].contains(b)) made += to_a * to_b * links[a].at(b);
        }
      }
      ASSERT_EQ(counts[node], corners);
      ASSERT_FLOAT_EQ(clustering[node], corners == 0 ? 0 : static_cast<float>(made / possible));
    }
    EXPECT_EQ(3 * found.total, std::reduce(counts.begin(), counts.end()));
  }
}

TEST_P(Groups, CoresAreThoseOfPeelingOneNodeAtATime) {
  const Context gpu(options());
  std::vector<EdgeList> all = assorted_graphs();
  all.insert(all.end(),
             {knotted(20000, 90000, false), knotted(150, 9000, false), lattice(5000, 1)});
  for (const EdgeList& edges : all) {
    SCOPED_TRACE(described(edges));
    const ArcLists links = links_of(edges);
    std::vector<double> degrees(edges.nodes);
    std::set<std::pair<double, std::uint32_t>> left;
    for (std::uint32_t node = 0; node < edges.nodes; ++node) {
      for (const auto& [other, arcs] : links[node]) degrees[node] += arcs;
      left.insert({degrees[node], node});
    }
    Labels expected(edges.nodes);
    for (std::uint32_t core = 0; !left.empty();) {
      const auto [degree, node] = left.extract(left.begin()).value();
      expected[node] = core = std::max(core, static_cast<std::uint32_t>(degree));
      for (const auto& [other, arcs] : links[node]) {
        if (left.erase({degrees[other], other}) > 0) left.insert({degrees[other] -= arcs, other});
      }
    }
    EXPECT_EQ(gpu.download(core_numbers(Graph(gpu, edges))), expected);
  }
}

double modularity_of(const EdgeList& edges, const Labels& labels, double resolution = 1) {
  const ArcLists arcs = arc_lists(edges);
  std::vector<double> leaving(edges.nodes);
  std::vector<double> arriving(edges.nodes);
  double inside = 0;
  for (std::uint32_t node = 0; node < edges.nodes; ++node) {
    for (const auto& [other, once] : arcs[node]) {
      const double weight = edges.undirected && other == node ? 2 * once : once;
      leaving[labels[node]] += weight;
      arriving[labels[other]] += weight;
      if (labels[node] == labels[other]) inside += weight;
    }
  }
  const double total = std::reduce(leaving.begin(), leaving.end());
  const double chance = std::inner_product(leaving.begin(), leaving.end(), arriving.begin(), 0.0);
  return total == 0 ? 0 : (inside - resolution * chance / total) / total;
}

/// Node n is in group n % `groups`, and one edge in eight leaves its group.
EdgeList planted(std::size_t groups, std::size_t size, bool undirected) {
  std::mt19937 random(11);
  EdgeList edges{.nodes = groups * size, .undirected = undirected};
  for (std::size_t i = 0; i < 16 * edges.nodes; ++i) {
    const std::size_t node = i / 16;
    link(edges, node, random() % size * groups + (i % 8 == 0 ? random() : node) % groups);
  }
  return edges;
}

TEST_P(Groups, BothMethodsFindPlantedCommunities) {
  const Context gpu(options());
  for (const bool undirected : {false, true}) {
    const EdgeList edges = planted(20, 40, undirected);
    Labels expected(edges.nodes);
    for (std::uint32_t node = 0; node < edges.nodes; ++node) expected[node] = node % 20;
    for (const auto method : {CommunityMethod::louvain, CommunityMethod::label_propagation}) {
      const Communities found = communities(Graph(gpu, edges), {method});
      EXPECT_EQ(found.count, 20U);
      EXPECT_EQ(gpu.download(found.labels), expected);
    }
  }
}

TEST_P(Groups, CommunitiesAreRepeatableAndTheirModularityIsRight) {
  const Context gpu(options());
  for (const EdgeList& edges : assorted_graphs()) {
    SCOPED_TRACE(described(edges));
    const Graph graph(gpu, edges);
    const Communities found = communities(graph, {.resolution = 1.5, .seed = 9});
    const Labels labels = gpu.download(found.labels);
    // Both terms are at most 1.5, and each is a tree of fewer than 32 roundings.
    EXPECT_NEAR(found.modularity, modularity_of(edges, labels, 1.5), 2 * 1.5 * 32 * 0x1p-24);
    EXPECT_EQ(gpu.download(communities(graph, {.resolution = 1.5, .seed = 9}).labels), labels);
    Labels sizes(found.count);
    for (const std::uint32_t label : labels) ++sizes.at(label);
    EXPECT_TRUE(std::ranges::is_sorted(sizes, std::greater()));
    EXPECT_THAT(sizes, testing::Each(testing::Gt(0U)));
  }
}

TEST_P(Groups, LouvainComesCloseToTheBestDivisionOfAGrid) {
  const EdgeList edges = lattice(36, 36);
  Labels squares(edges.nodes);
  for (std::uint32_t node = 0; node < edges.nodes; ++node)
    squares[node] = node % 36 / 9 + node / 36 / 9 * 4;
  EXPECT_GT(communities(Graph(Context(options()), edges)).modularity,
            0.98 * modularity_of(edges, squares));
}

TEST_P(Groups, WeightsResolutionAndSeedMatter) {
  const Context gpu(options());
  const Graph ring(gpu, {4, {0, 1, 2, 3}, {1, 2, 3, 0}, {1e-9F, 5e20F, 1e-9F, 4e20F}, true});
  EXPECT_THAT(gpu.download(communities(ring).labels), testing::ElementsAre(0, 1, 1, 0));
  const Graph grid(gpu, lattice(12, 12));
  EXPECT_EQ(communities(grid, {.resolution = 0}).count, 1U);
  EXPECT_EQ(communities(grid, {.resolution = 1000}).count, 144U);
  EXPECT_NE(gpu.download(communities(grid, {.seed = 1}).labels),
            gpu.download(communities(grid, {.seed = 2}).labels));
  EXPECT_THAT([&] { communities(grid, {.resolution = -1}); },
              throws(ErrorCode::invalid_argument, "resolution"));
  EXPECT_THAT([&] { communities(Graph(gpu, {2, {0}, {1}, {-1}})); },
              throws(ErrorCode::invalid_argument, "negative"));
}

}  // namespace
}  // namespace gpuassay::test
