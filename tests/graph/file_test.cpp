#include <fmt/format.h>
#include <zlib.h>

#include "graph_files.hpp"

namespace gpuassay::test {
namespace {

using testing::ElementsAre;

TEST_F(GraphFiles, AnEdgeListReadsTheSameHoweverItWasSaved) {
  for (const char* text :
       {"Zoë b 1.5\nb c 2\nc Zoë 0.25\n",
        "# comment\n% another\nZoë\tb\t1.5\n\n b   c\t2 # why\nc Zoë .25",
        "\xef\xbb\xbfSOURCE,Target,Weight\r\n\"Zoë\",\"b\",\"1.5\"\r\n,,\r\nb, c , "
        "2\r\nc,Zoë,2.5E-1,,\r\n",
        "Friends, "
        "2024;;\r\n;;\r\nWeight;Target;Source\r\n1,5;b;Zoë\r\n;;\r\n2;c;b\r\n0,250;Zoë;c\r\n",
        "sep=,\n,from,to,Type,weight\n,Zoë,b,x,\"1,5\"\n,b,c,,2\n,c,Zoë,y,\"0,25\"\n",
        "Flights from here to there\nsource target weight\nZoë b 1,5\nb c 2\nc Zoë 0,25\n",
        "Zoë,b,1.5\rb,c,2\rc,Zoë,0.25\r"}) {
    EXPECT_EQ(read(text), "Zoë>b:1.5 b>c:2 c>Zoë:0.25 ") << text;
  }
}

TEST_F(GraphFiles, NamesAreKeptAsWritten) {
  EXPECT_EQ(read("7 007\n4294967303 7.0\n99999999 100000000\n"),
            "7>007:1 4294967303>7.0:1 99999999>100000000:1 ");
  EXPECT_EQ(read("New York\t\"a \"\"b\"\", c\"\nSão Paulo\tNew York\n"),
            "New York>a \"b\", c:1 São Paulo>New York:1 ");
  EXPECT_EQ(read("go from\nfrom to\nto go\n"), "go>from:1 from>to:1 to>go:1 ");
}

TEST_F(GraphFiles, WhatIsInDoubtIsRefusedAndAFlagSettlesIt) {
  const std::vector<std::tuple<std::string, std::string, ReadOptions, std::string>> cases{
      {"a\tb\t1,250\n", "--decimal", {.decimal_mark = '.'}, "a>b:1250 "},
      {"a;b;1.250\nb;c;2,5\n", "--decimal", {.decimal_mark = ','}, "a>b:1250 b>c:2.5 "},
      {"a b 1,5\n", "--delimiter", {.delimiter = ' '}, "a>b:1.5 "},
      {"My graph\n1 2\n", "--skip 1", {.skip = 1}, "1>2:1 "},
      {"a b 2\nb c\n", "--unweighted", {.unweighted = true}, "a>b:1 b>c:1 "},
      {"a b 2 1999\n", "--columns", {.columns = {"2", "1", "3"}}, "b>a:2 "},
      {"von,nach,km\na,b,2\n", "--skip", {.columns = {"Nach", "von", "km"}}, "b>a:2 "}};
  for (const auto& entry : cases) {
    EXPECT_THAT([&] { read(std::get<0>(entry)); },
                throws(ErrorCode::invalid_argument, std::get<1>(entry)));
    EXPECT_EQ(read(std::get<0>(entry), std::get<2>(entry)), std::get<3>(entry));
  }
}

TEST_F(GraphFiles, MatrixMarketInAllItsForms) {
  const ReadOptions any_sign{.allow_negative_weights = true};
  EXPECT_EQ(read("%MatrixMarket MATRIX Coordinate Real General\r\n%\r\n\r\n 4 4 2\r\n1 2 "
                 "1.5D1\r\n\r\n3   1 +2.\r\n"),
            "1>2:15 3>1:2 ");
  EXPECT_EQ(read("%%MatrixMarket matrix array integer general\n2 2\n0\n2\n3\n4\n"),
            "2>1:2 1>2:3 2>2:4 ");
  EXPECT_EQ(read("%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n0\n3\n", any_sign),
            "2>1:1 3>2:3 1>2:-1 2>3:-3 ");
  const GraphFile file =
      read_graph(saved("%%MatrixMarket matrix coordinate pattern symmetric\n5 5 1\n2 1\n"));
  EXPECT_EQ(file.names.size(), 5);
  EXPECT_TRUE(file.edges.undirected);
  EXPECT_EQ(file.edges.repeats, Repeats::add);
}

TEST_F(GraphFiles, BadInputGetsItsLineAndCause) {
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "1: the file is empty"},
      {"# nothing\n\n", "2: the file is empty"},
      {"source,target\n", "1: the file is empty"},
      {"a b\nb c\nc\n", "3: 1 field"},
      {"a b 1\n\nb c -1\n", "3: the weight \"-1\" is negative"},
      {"a b nan\n", "1: the value \"nan\" is not finite"},
      {"a b 1e39\n", "1: the value \"1e39\" is too large"},
      {"a b 1-2\n", "1: the weight \"1-2\" is not a number"},
      {"a,b\nb,c\n\"c,d\n", "3: a quote is not closed"},
      {std::string("\xff\xfe"
                   "a\0",
                   4),
       "1: not UTF-8"},
      {"a b\n" + std::string(5 << 20, 'x'), "2: a line is longer"},
      {banner + "2 2 1\n3 1 1\n", "3: the row index 3 is out of range"},
      {banner + "2 2 1\n1 0 1\n", "3: the column index 0"},
      {banner + "2 3 0\n", "2: the matrix is rectangular"},
      {banner + "9 9 1000000000\n1 1 1\n",
       "2: this line declares 1000000000 entries, and the file holds 1"},
      {"%%MatrixMarket matrix array complex general\n", "1: the matrix is complex"}};
  for (const auto& entry : cases)
    EXPECT_THAT([&] { read(entry.first); },
                throws(ErrorCode::invalid_argument, "g.txt:" + entry.second));
}

TEST_F(GraphFiles, ManyBlocksKeepTheirOrderTheirLineNumbersAndTheirGzip) {
  constexpr std::uint32_t count = 400'000;
  std::string text;
  for (std::uint32_t i = 0; i < count; ++i) text += fmt::format("node-{} node-{}\n", i, i + 1);
  gzFile packed = gzopen((folder / "g.gz").c_str(), "wb1");
  gzputs(packed, text.c_str());
  gzclose(packed);
  const GraphFile file = read_graph(folder / "g.gz");
  EXPECT_TRUE(std::ranges::equal(file.edges.sources, std::views::iota(0U, count)));
  EXPECT_EQ(file.names[count], "node-400000");
  EXPECT_THAT([&] { read(text + "lone\n" + text + "later\n"); },
              throws(ErrorCode::invalid_argument, ":400001: 1 field"));
  std::filesystem::resize_file(folder / "g.gz", std::filesystem::file_size(folder / "g.gz") - 100);
  EXPECT_THAT([&] { read_graph(folder / "g.gz"); },
              throws(ErrorCode::invalid_argument, "truncated"));
}

TEST_F(GraphFiles, PersonalizationIsByName) {
  const NodeNames names = read_graph(saved("New York,=b\n=b,c\n")).names;
  EXPECT_THAT(read_personalization(saved("Node;Score\r\nc;0,5\r\n'=b;2\r\n"), names),
              ElementsAre(0, 2, 0.5));
  EXPECT_THAT(read_personalization(saved("New York\n"), names), ElementsAre(1, 0, 0));
  EXPECT_THAT([&] { read_personalization(saved("c 1\nd 1\n"), names); },
              throws(ErrorCode::invalid_argument, ":2: unknown node \"d\""));
  EXPECT_THAT([&] { read_personalization(saved("c 0\n"), names); },
              throws(ErrorCode::invalid_argument, "over 0"));
}

}  // namespace
}  // namespace gpuassay::test
