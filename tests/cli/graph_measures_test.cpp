// The tables of `graph`. The algorithms themselves are tested in tests/graph/.
#include "graph_command.hpp"

namespace gpuassay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

TEST_F(GraphCommand, DistancesNameTheirPredecessorsAndLeaveTheUnreachedEmpty) {
  const std::string path = saved("g", "a b 4\na c 5\nc b -3\nd a 1\n");
  EXPECT_EQ(command({"graph", "distances", path, "--source", "a"}).out,
            "node,distance,predecessor\na,0,\nb,2,c\nc,5,a\nd,,\n");
  EXPECT_EQ(command({"graph", "distances", path, "--source", "a", "--unweighted"}).out,
            "node,distance,predecessor\na,0,\nb,1,a\nc,1,a\nd,,\n");
  expect_refusal(command({"graph", "distances", path, "--source", "a", "--undirected"}), 1,
                 "negative cycle");
  expect_refusal(command({"graph", "distances", path, "--source", "z"}), 2, "has no node \"z\"");
  expect_refusal(command({"graph", "distances", path}), 2, "--source NODE");
}

TEST_F(GraphCommand, SeveralMeasuresShareOneTable) {
  const Outcome outcome = on_triangles("core,triangles,communities", {"--json", folder / "s.json"});
  EXPECT_EQ(outcome.out,
            "node,core,triangles,clustering,community\na,2,1,1,0\nb,2,1,1,0\nc,2,1,0.33333334,0\n"
            "d,2,1,0.33333334,1\ne,2,1,1,1\nf,2,1,1,1\nx,1,0,0,2\ny,1,0,0,2\n");
  // 7 of 8 edges lie inside, where chance would put 2 (7/16)^2 + (2/16)^2 of them.
  const auto summary = nlohmann::json::parse(read_file(folder / "s.json"));
  EXPECT_EQ(summary["measures"]["communities"]["modularity"], 7 / 8.0 - 102 / 256.0);
  EXPECT_THAT(outcome.err, HasSubstr("3 communities with modularity 0.4766"));
  expect_refusal(on_triangles("core,summary"), 2, "cannot share a table");
  expect_refusal(on_triangles("core,page-rank"), 2, "is not an algorithm");
}

TEST_F(GraphCommand, BetweennessFindsTheBridge) {
  // The bridge carries 9 of the 15 pairs, and c carries 6 of the 10 pairs of other nodes.
  EXPECT_THAT(on_triangles("betweenness", {"--largest-component", "--top", "1"}).out,
              StartsWith("node,score\nc,0.6"));
  EXPECT_THAT(on_triangles("betweenness", {"--largest-component", "--edges", "--top", "1"}).out,
              StartsWith("source,target,score\nc,d,0.6"));
}

TEST_F(GraphCommand, WeightsAreLengthsOnlyWhenAsked) {
  const std::string path = saved("g", "a b 4\nb c 4\na c 16\n");
  const Outcome plain = command({"graph", "harmonic", path, "--top", "1"});
  EXPECT_EQ(plain.out, "node,score\nc,2\n");
  EXPECT_THAT(plain.err, HasSubstr("give --weighted"));
  EXPECT_EQ(command({"graph", "harmonic", path, "--top", "1", "--weighted"}).out,
            "node,score\nc,0.375\n");
  EXPECT_EQ(command({"graph", "degree", path, "--weighted"}).out,
            "node,in,out\na,0,20\nc,20,0\nb,4,4\n");
  EXPECT_EQ(command({"graph", "spanning-forest", path}).out,
            "source,target,weight\na,b,4\nb,c,4\n");
}

TEST_F(GraphCommand, TheSummaryCountsLoopsRepeatsAndComponents) {
  EXPECT_THAT(command({"graph", "summary", saved("g", "a b\na b\nb b\nb c\nx y\n")}).out,
              AllOf(StartsWith("statistic,value\nnodes,5\nedges,4\ndirected,true\nself_loops,1\n"
                               "repeated_edges,1\nisolated_nodes,0\ndensity,0.2\n"),
                    HasSubstr("max_degree,4\ncomponents,2\nlargest_component,3\n")));
}

TEST_F(GraphCommand, EigenvectorWarnsOfADisconnectedGraph) {
  EXPECT_THAT(on_triangles("eigenvector").err, HasSubstr("not unique"));
  const Outcome part = on_triangles("eigenvector", {"--largest-component"});
  EXPECT_THAT(part.err, AllOf(HasSubstr("6 of 8 nodes"), testing::Not(HasSubstr("not unique"))));
}

TEST_F(GraphCommand, ResultsAndLabelsGoIntoGraphFilesThatReadBack) {
  const std::string nodes = saved("nodes.csv", "id,label\nc,Cy\nlone,Lone\n");
  const Outcome first = on_triangles(
      "core", {"--nodes", nodes, "--gexf", folder / "g.gexf", "--graphml", folder / "g.graphml"});
  EXPECT_THAT(first.out, AllOf(StartsWith("node,core,label\n"), HasSubstr("\nc,2,Cy\n"),
                               HasSubstr("\nlone,0,Lone\n")));
  for (const char* name : {"g.gexf", "g.graphml"}) {
    EXPECT_THAT(read_file(folder / name), HasSubstr("\"core\""));
    EXPECT_THAT(
        command({"graph", "distances", folder / name, "--source", "Cy"}).out,
        AllOf(HasSubstr("\nc,0,,Cy\n"), HasSubstr("\nf,2,d,"), HasSubstr("\nlone,,,Lone\n")));
  }
  expect_refusal(on_triangles("core", {"--nodes", nodes, "--out", nodes}), 2, "would be lost");
}

TEST_F(GraphCommand, APictureIsRedrawnFromSavedPositions) {
  const std::string positions = folder / "positions.csv";
  ASSERT_EQ(on_triangles("layout", {"--out", positions, "--svg", folder / "first.svg"}).code, 0);
  const Outcome again =
      on_triangles("communities", {"--positions", positions, "--svg", folder / "again.svg"});
  ASSERT_EQ(again.code, 0) << again.err;
  EXPECT_EQ(read_file(folder / "again.svg"), read_file(folder / "first.svg"));

  on_triangles("core", {"--positions", positions, "--svg", folder / "other.svg", "--pixels",
                        "640x480", "--colour-by", "betweenness", "--size-by", "none"});
  EXPECT_THAT(read_file(folder / "other.svg"),
              AllOf(HasSubstr(R"(width="640" height="480")"), HasSubstr(">betweenness</text>")));
  expect_refusal(on_triangles("core", {"--svg", folder / "x.svg", "--size-by", "age"}), 2,
                 "no column or attribute \"age\"");
  expect_refusal(
      on_triangles("core", {"--positions", saved("few", "a 0 0\n"), "--svg", folder / "x.svg"}), 2,
      "\"b\" has no position");
}

}  // namespace
}  // namespace gpuassay::test
