#include "graph_command.hpp"
#include "support/mutation.hpp"

namespace gpuassay::test {
namespace {

using testing::HasSubstr;

TEST_F(GraphCommand, ReadsStandardInputAndKeepsNamesText) {
  const std::string path = saved("g", "a,=1+1\n\"b,c\",=1+1\na,=1+1\n");
  const Outcome outcome = command({"graph", "degree", "-"}, {},
                                  [&] { dup2(open(path.c_str(), O_RDONLY), STDIN_FILENO); });
  EXPECT_EQ(outcome.out, "node,in,out\n'=1+1,2,0\na,0,1\n\"b,c\",0,1\n");
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("1 repeated edge"),
                                          HasSubstr("3 nodes, 2 edges"), HasSubstr("reading ")));
}

TEST_F(GraphCommand, ScoresComeHighestFirst) {
  const Outcome outcome =
      command({"graph", "pagerank", saved("g", "a b\nb c\n"), "--undirected", "--damping", "0",
               "--top", "2", "--personalize", saved("p", "c 3\nb 1\n")});
  EXPECT_EQ(outcome.out, "node,score\nc,0.75\nb,0.25\n") << outcome.err;
}

TEST_F(GraphCommand, AFailureSparesAnExistingFile) {
  const std::string out = saved("out.csv", "precious");
  const std::string good = saved("good", "a b 20\nb a 20\nb c 1\n");
  const std::vector<std::tuple<std::vector<std::string>, int, std::string>> cases{
      {{"pagerank", saved("bad", "a b 1\nb c x\n")}, 2, "bad:2: the weight"},
      {{"pagerank", folder / "missing"}, 2, "No such file"},
      {{"pagerank", good, "--personalize", saved("p", "z 1\n")}, 2, "p:1: unknown node"},
      {{"degree",
        saved("huge",
              "%%MatrixMarket matrix coordinate pattern general\n1000000000 1000000000 0\n")},
       2,
       "huge: the graph has 1000000000 nodes"},
      {{"pagerank", good, "--alpha", "1"}, 2, "--alpha is for katz"},
      {{"pagerank", out}, 2, "would be lost"},
      {{"pagerank", good, "--max-iterations", "2"}, 1, "no convergence"},
      {{"katz", good}, 1, "--alpha 0.04"}};
  for (auto [arguments, code, message] : cases) {
    arguments.insert(arguments.begin(), {"graph", "--out", out});
    expect_refusal(command(arguments), code, message);
  }
  EXPECT_EQ(read_file(out), "precious");
}

TEST_F(GraphCommand, SpmvFileTimesAndChecksAnyShapeOfMatrix) {
  const auto arguments = quick(
      {"spmv-file", "--json", "-", "--matrix",
       saved("m.mtx",
             "%%MatrixMarket matrix coordinate real general\n2 3 3\n1 3 -1\n2 2 2\n1 3 2\n")});
  const Outcome outcome = command(arguments);
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const auto tuned = outcome.json()["results"][0]["tuned"];
  EXPECT_EQ(tuned["entries"], 2);
  EXPECT_EQ(tuned["sum_of_y"], 7);
  EXPECT_EQ(tuned["norm_of_y"], 5);
  expect_refusal(command(arguments, {mutate("adjacency-weigh", "*= weights", "+= weights")}), 3,
                 "wrong answer");
}

TEST(GraphWorkloads, APageRankThatLosesDanglingRankIsWrong) {
  expect_refusal(
      command(quick({"pagerank"}), {mutate("centrality-pagerank", "inverse == 0.0", "false")}), 3,
      "wrong answer");
}

}  // namespace
}  // namespace gpuassay::test
