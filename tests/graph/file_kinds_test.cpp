// The lists of edges and nodes that collections and other programs write.
#include "graph_files.hpp"

namespace gpuassay::test {
namespace {

TEST_F(GraphFiles, AFileThatCallsItselfUndirectedIsBelievedUnlessOverruled) {
  for (const char* text :
       {"% sym unweighted\n1 2\n2 3\n", "# Undirected graph: roads\n1\t2\n2\t3\n",
        "Source,Target,Type\n1,2,Undirected\n2,3,undirected\n"}) {
    EXPECT_TRUE(whole(text).edges.undirected) << text;
    EXPECT_FALSE(whole(text, {.directed = true}).edges.undirected) << text;
    EXPECT_EQ(read(text), "1>2:1 2>3:1 ") << text;
  }
  for (const char* text : {"% asym unweighted\n1 2\n", "# Directed graph: web\n1 2\n"})
    EXPECT_FALSE(whole(text).edges.undirected) << text;
  EXPECT_EQ(read("Source,Target,Type\na,b,Undirected\nb,c,Directed\n"), "a>b:1 b>a:1 b>c:1 ");
}

TEST_F(GraphFiles, TheSidesOfABipartiteGraphNumberTheirNodesSeparately) {
  const GraphFile file = whole("% bip unweighted\n1 1\n1 2\n2 3\n");
  EXPECT_EQ(listed(file), "L1>R1:1 L1>R2:1 L2>R3:1 ");
  EXPECT_EQ(attributes(file), "bipartite:integer=0|0|1|1|1 ");
}

TEST_F(GraphFiles, WeightsAreFoundBesideTimesAndInDictionaries) {
  for (const char* text :
       {"% asym posweighted\n% 2 3 3\n1 2 2.5 1234567890\n2 3 1 1234567999\n",
        "1 2 {'weight': 2.5}\n2 3 {}\n",
        "1,2,{'note': 'a, }', 'weight': np.float64(2.5)}\n2,3,{'colour': 'red'}\n"})
    EXPECT_EQ(read(text), "1>2:2.5 2>3:1 ") << text;
  EXPECT_EQ(read("%%MatrixMarket matrix coordinate unsigned-integer general\n2 2 1\n1 2 7\n"),
            "1>2:7 ");
  expect_refused("1 2 {}\n2 3 {'weight': 2\n", "g.txt:2: ");
  EXPECT_THAT(whole("1 2 1234567890\n2 3 1234567999\n").warnings, one_warning("looks like times"));
}

TEST_F(GraphFiles, AnAdjacencyListIsKnownByItsNameOrByAnOption) {
  const std::string text = "1 2 3\n2 3 4\n5\n";
  for (const GraphFile& file :
       {read_graph(saved(text, "g.adjlist")), whole(text, {.adjacency_list = true})}) {
    EXPECT_EQ(listed(file), "1>2:1 1>3:1 2>3:1 2>4:1 ");
    EXPECT_EQ(file.edges.nodes, 5);
  }
}

TEST_F(GraphFiles, NoLineIsDroppedOrTakenForAnEdgeInSilence) {
  const GraphFile joined = whole(
      "from,to\na,b\n\xef\xbb\xbf"
      "from,to\nb,c\n");
  EXPECT_EQ(listed(joined), "a>b:1 b>c:1 ");
  EXPECT_THAT(joined.warnings, one_warning("g.txt:3: "));
  expect_refused("from,to\na,b\nto,from\nb,c\n", "in another order");

  const std::string tags = "source,target\nann,bob\n#rust,ann\n#wasm,bob\n";
  EXPECT_THAT(whole(tags).warnings, one_warning("(and 1 more) is taken for a comment"));
  EXPECT_EQ(read(tags, {.no_comments = true}), "ann>bob:1 #rust>ann:1 #wasm>bob:1 ");

  const std::string titled = "payer,payee\na,b\nb,c\n";
  EXPECT_THAT(whole(titled).warnings, one_warning("may be a header"));
  EXPECT_THAT(whole(titled, {.no_header = true}).warnings, testing::IsEmpty());
  EXPECT_THAT(whole("% sym unweighted\n% 3 3 3\n1 2\n").warnings, one_warning("declares 3 edges"));
}

TEST_F(GraphFiles, RepeatsAddUpWhereTheFileCountsEventsOrTheCallerSaysSo) {
  EXPECT_EQ(whole("a b\na b\n").edges.repeats, Repeats::keep_last);
  EXPECT_EQ(whole("a b\na b\n", {.repeated = Repeats::add}).edges.repeats, Repeats::add);
  EXPECT_EQ(whole("% asym positive\n1 2\n1 2\n").edges.repeats, Repeats::add);
}

TEST_F(GraphFiles, SparseNumbersInManyBlocksKeepTheirEdges) {
  constexpr std::uint64_t nodes = 200'000;
  const auto name = [](std::uint64_t node) { return std::to_string((node % nodes + 1) << 32); };
  std::string text;
  for (std::uint64_t i = 0; i < nodes; ++i) text += name(i) + " " + name(7 * i + 1) + "\n";
  const GraphFile file = whole(text);
  ASSERT_EQ(file.edges.nodes, nodes);
  for (std::uint64_t i = 0; i < nodes; ++i) {
    ASSERT_EQ(file.names[file.edges.sources[i]], name(i));
    ASSERT_EQ(file.names[file.edges.targets[i]], name(7 * i + 1));
  }
}

TEST_F(GraphFiles, ANodeTableAddsLabelsAttributesAndIsolatedNodes) {
  for (const char* table :
       {"id,label,age,share,zip\na,\"Ann, A\",31,0.5,007\nc,Cy,,2,12\n",
        "\xef\xbb\xbfLabel;Id;age;share;zip\r\nAnn, A;a;31;0,5;007\r\n;;;;\r\nCy;c;;2;12\r\n"}) {
    const GraphFile file = whole("a b\n", {.nodes = saved(table, "nodes.csv")});
    EXPECT_EQ(file.edges.nodes, 3);
    EXPECT_THAT(file.warnings, one_warning("\"c\" is in no edge"));
    EXPECT_EQ(attributes(file),
              "label:text=Ann, A||Cy age:integer=31|| share:real=0.5||2 zip:text=007||12 ");
  }
  expect_refused("a b\n", "nodes.csv:3: node \"a\" is already listed on line 2",
                 {.nodes = saved("id,label\na,x\na,y\n", "nodes.csv")});
}

TEST_F(GraphFiles, GmlAndPajekAreReadAndOtherFormatsAreRefusedByName) {
  for (const char* text : {"Creator \"x\"\ngraph [ directed 1\n node [ id 0 label \"a\" ] node [ "
                           "id 1 label \"b c\" ]\n"
                           " node [ id 2 label \"d\" ] edge [ source 0 target 1 weight 2.5 ] ]\n",
                           "*Vertices 3\n1 a\n2 \"b c\"\n3 d\n*Arcs\n1 2 2.5\n"}) {
    const GraphFile file = whole(text);
    EXPECT_EQ(listed(file), "a>b c:2.5 ") << text;
    EXPECT_EQ(file.edges.nodes, 3);
    EXPECT_FALSE(file.edges.undirected);
  }
  expect_refused("graph [ node [ id 0 ]\n", "g.txt:");
  expect_refused("*Vertices 2\n*Edges\n1 3\n", "g.txt:3: the vertex \"3\"");
  expect_refused("digraph G {\n a -> b\n}\n", "Graphviz DOT");
  expect_refused("{\"nodes\": []}\n", "JSON");
}

}  // namespace
}  // namespace gpuassay::test
