// GraphML and GEXF.
#include "graph_files.hpp"

namespace gpuassay::test {
namespace {

constexpr const char* graphml_sample = R"(<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="d0" for="node" attr.name="label" attr.type="string"/>
  <key id="d1" for="node" attr.name="age" attr.type="int"><default>9</default></key>
  <key id="d2" for="edge" attr.name="weight" attr.type="double"/>
  <graph edgedefault="undirected">
    <edge source="a" target="b"><data key="d2">2.5</data></edge>
    <node id="a"><data key="d0">Zo&#235; &amp; <![CDATA[<co>]]></data></node>
    <node id="b"><data key="d1">31</data></node>
    <node id="c"/>
  </graph>
</graphml>
)";

constexpr const char* gexf_sample = R"(<gexf xmlns="http://gexf.net/1.3" version="1.3">
  <graph>
    <attributes class="node">
      <attribute id="0" title="age" type="integer"><default>9</default></attribute>
    </attributes>
    <nodes>
      <node id="a" label="Zoë &amp; &lt;co>"/>
      <node id="b"><attvalues><attvalue for="0" value="31"/></attvalues></node>
      <node id="c"/>
    </nodes>
    <edges><edge source="a" target="b" weight="2.5"/></edges>
  </graph>
</gexf>
)";

TEST_F(GraphFiles, XmlKeepsItsDirectionWeightsAttributesAndIsolatedNodes) {
  for (const std::string text : {graphml_sample, gexf_sample}) {
    for (const GraphFile& file : {whole(text), whole("\xef\xbb\xbf" + text)}) {
      EXPECT_EQ(listed(file), "a>b:2.5 ");
      EXPECT_TRUE(file.edges.undirected);
      EXPECT_THAT(attributes(file), testing::AllOf(testing::HasSubstr("label:text=Zoë & <co>|| "),
                                                   testing::HasSubstr("age:integer=9|31|9 ")));
      EXPECT_THAT(file.warnings, testing::IsEmpty());
    }
  }
}

TEST_F(GraphFiles, WrittenXmlReadsBackTheSame) {
  using enum NodeAttribute::Type;
  GraphFile file{{3, {0, 1, 0}, {1, 1, 1}, {1, 0.1F, 2}, false, Repeats::add}, NodeNames()};
  for (const char* name : {"<a>", "\"b\" & 'c'", "Ω"}) file.names.push_back(name);
  file.attributes = {{"label", text, {"two\nlines", "]]>", "x"}},
                     {"x", real, {"0.5", "-1", "2"}},
                     {"y", real, {"1", "2", "3"}},
                     {"rank <1>", integer, {"3", "", "-7"}},
                     {"seen", boolean, {"true", "false", ""}}};
  for (const char* name : {"g.graphml", "g.GEXF"}) {
    write_graph(folder / name, file);
    GraphFile back = read_graph(folder / name);
    EXPECT_EQ(listed(back), "<a>>\"b\" & 'c':3 \"b\" & 'c'>\"b\" & 'c':0.1 ");
    EXPECT_FALSE(back.edges.undirected);
    for (GraphFile* one : {&file, &back})
      std::ranges::sort(one->attributes, {}, &NodeAttribute::name);
    EXPECT_EQ(attributes(back), attributes(file)) << name;
  }
  EXPECT_THAT([&] { write_graph(folder / "g.csv", file); },
              throws(ErrorCode::invalid_argument, ".graphml or .gexf"));
  file.attributes.front().values.pop_back();
  EXPECT_THAT([&] { write_graph(folder / "h.gexf", file); },
              throws(ErrorCode::invalid_argument, "has 2 values"));
  EXPECT_FALSE(std::filesystem::exists(folder / "h.gexf"));
}

TEST_F(GraphFiles, NoEntityLoadsAnythingOrGrows) {
  const std::string body =
      R"(<graphml><key id="k" for="node"/><graph><node id="a"><data key="k">&e;</data></node>)"
      "</graph></graphml>";
  const std::string other = saved("<!ENTITY e \"loaded\">", "other.dtd");
  expect_refused("<!DOCTYPE graphml [<!ENTITY e SYSTEM \"" + other + "\">]>" + body, "DOCTYPE");
  expect_refused(R"(<!DOCTYPE graphml [<!ENTITY d "xx"><!ENTITY e "&d;&d;">]>)" + body, "DOCTYPE");
  expect_refused("<!DOCTYPE graphml SYSTEM \"" + other + "\">" + body, "undefined entity");
}

TEST_F(GraphFiles, AMistakeInXmlIsNamedWithItsLine) {
  const auto inside = [](const std::string& text) {
    return "<graphml>\n<graph>\n" + text + "\n</graph></graphml>";
  };
  expect_refused(inside("<node/>"), "g.txt:3: <node> has no id");
  expect_refused(inside("<node id=\"R&D\"/>"), "g.txt:3: the XML is not well formed: a stray &");
  expect_refused(inside("<hyperedge/>"), "g.txt:3: the graph has hyperedges");
  expect_refused(std::string(graphml_sample).substr(0, 400), "ends too soon");
  expect_refused("<?xml version=\"1.0\"?><svg/>", "root element \"svg\"");
  EXPECT_THAT(whole(inside(R"(<node id="a"/><edge source="a" target="b"/>)")).warnings,
              one_warning("\"b\" is in an edge without being declared"));
}

}  // namespace
}  // namespace gpuassay::test
