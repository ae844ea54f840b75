#include "graph/files/write.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "graph/files/source.hpp"
#include "graph/files/writable.hpp"

namespace gpuassay {
namespace graph {
namespace {

struct XmlDocument {
  template <class... Values>
  void add(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(std::back_inserter(text), format, std::forward<Values>(values)...);
  }

  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
};

/// GraphML and GEXF have the same names for these types.
const char* xml_type_name(AttributeType type) {
  constexpr std::array names{"string", "long", "double", "boolean"};
  return names.at(static_cast<std::size_t>(type));
}

const char* xml_direction(const EdgeList& edges) {
  return edges.undirected ? "undirected" : "directed";
}

std::string graphml_of(const WritableGraph& graph) {
  const EdgeList& edges = graph.edges;
  XmlDocument xml;
  xml.add("<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
  std::vector<std::string> keys;
  for (const NodeAttribute& attribute : graph.attributes) {
    // Gephi's own files name the keys of labels and positions after them.
    const std::string& name = attribute.name;
    keys.push_back(is_label_or_axis(name) ? name : fmt::format("a{}", keys.size()));
    xml.add("  <key id=\"{}\" for=\"node\" attr.name=\"{}\" attr.type=\"{}\"/>\n", keys.back(),
            xml_value(name), xml_type_name(attribute.type));
  }
  if (!edges.weights.empty())
    xml.add("  <key id=\"weight\" for=\"edge\" attr.name=\"weight\" attr.type=\"double\"/>\n");
  xml.add("  <graph edgedefault=\"{}\">\n", xml_direction(edges));
  for (std::size_t node = 0; node < edges.nodes; ++node) {
    xml.add("    <node id=\"{}\">", graph.ids[node]);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const std::string& value = graph.attributes[i].values[node];
      if (!value.empty()) xml.add("<data key=\"{}\">{}</data>", keys[i], value);
    }
    xml.add("</node>\n");
  }
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    xml.add(R"(    <edge source="{}" target="{}")", graph.ids[edges.sources[i]],
            graph.ids[edges.targets[i]]);
    if (edges.weights.empty()) {
      xml.add("/>\n");
    } else {
      xml.add("><data key=\"weight\">{}</data></edge>\n", edges.weights[i]);
    }
  }
  xml.add("  </graph>\n</graphml>\n");
  return std::move(xml.text);
}

/// The attributes x, y and perhaps z, if they are numbers and each node has all of them or none.
std::vector<const NodeAttribute*> coordinates_of(const WritableGraph& graph) {
  std::vector<const NodeAttribute*> axes;
  for (const char* name : {"x", "y", "z"}) {
    const NodeAttribute* const axis = graph.find(name);
    if (axis == nullptr || common_type(axis->type, AttributeType::real) != AttributeType::real)
      break;
    if (!axes.empty() && !std::ranges::equal(axis->values, axes.front()->values, {},
                                             &std::string::empty, &std::string::empty))
      break;
    axes.push_back(axis);
  }
  if (axes.size() < 2) axes.clear();
  return axes;
}

void add_gexf_nodes(XmlDocument& xml, const WritableGraph& graph) {
  const NodeAttribute* const labels = graph.find("label");
  const std::vector<const NodeAttribute*> axes = coordinates_of(graph);
  std::vector<const NodeAttribute*> others;
  for (const NodeAttribute& attribute : graph.attributes) {
    if (&attribute == labels || std::ranges::count(axes, &attribute) > 0) continue;
    if (others.empty()) xml.add("    <attributes class=\"node\">\n");
    xml.add("      <attribute id=\"{}\" title=\"{}\" type=\"{}\"/>\n", others.size(),
            xml_value(attribute.name), xml_type_name(attribute.type));
    others.push_back(&attribute);
  }
  if (!others.empty()) xml.add("    </attributes>\n");
  xml.add("    <nodes>\n");
  for (std::size_t node = 0; node < graph.ids.size(); ++node) {
    const bool has_label = labels != nullptr && !labels->values[node].empty();
    xml.add(R"(      <node id="{}" label="{}">)", graph.ids[node],
            has_label ? labels->values[node] : graph.ids[node]);
    bool has_values = false;
    for (std::size_t i = 0; i < others.size(); ++i) {
      if (others[i]->values[node].empty()) continue;
      if (!std::exchange(has_values, true)) xml.add("<attvalues>");
      xml.add(R"(<attvalue for="{}" value="{}"/>)", i, others[i]->values[node]);
    }
    if (has_values) xml.add("</attvalues>");
    if (!axes.empty() && !axes.front()->values[node].empty()) {
      xml.add("<viz:position");
      for (const NodeAttribute* axis : axes) xml.add(R"( {}="{}")", axis->name, axis->values[node]);
      xml.add("/>");
    }
    xml.add("</node>\n");
  }
  xml.add("    </nodes>\n");
}

/// Version 1.2 is the one that every release of Gephi and NetworkX reads.
std::string gexf_of(const WritableGraph& graph) {
  const EdgeList& edges = graph.edges;
  XmlDocument xml;
  xml.add("<gexf xmlns=\"{0}\" xmlns:viz=\"{0}/viz\" version=\"1.2\">\n",
          "http://www.gexf.net/1.2draft");
  xml.add("  <graph defaultedgetype=\"{}\" mode=\"static\">\n", xml_direction(edges));
  add_gexf_nodes(xml, graph);
  xml.add("    <edges>\n");
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    xml.add(R"(      <edge id="{}" source="{}" target="{}")", i, graph.ids[edges.sources[i]],
            graph.ids[edges.targets[i]]);
    if (!edges.weights.empty()) xml.add(R"( weight="{}")", edges.weights[i]);
    xml.add("/>\n");
  }
  xml.add("    </edges>\n  </graph>\n</gexf>\n");
  return std::move(xml.text);
}

}  // namespace

std::string graph_xml(const GraphFile& file, XmlFormat format) {
  const WritableGraph graph(file);
  return format == XmlFormat::graphml ? graphml_of(graph) : gexf_of(graph);
}

}  // namespace graph

void write_graph(const std::filesystem::path& path, const GraphFile& file) {
  const std::string extension = base::lower_case(path.extension().string());
  if (extension != ".graphml" && extension != ".gexf") {
    throw Error(ErrorCode::invalid_argument,
                path.string() + ": the name of a graph's file must end in .graphml or .gexf");
  }
  const std::string text = graph::graph_xml(
      file, extension == ".gexf" ? graph::XmlFormat::gexf : graph::XmlFormat::graphml);
  std::ofstream stream(path, std::ios::binary);
  stream << text;
  stream.close();
  if (!stream) {
    throw Error(ErrorCode::io,
                fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
  }
}

}  // namespace gpuassay
