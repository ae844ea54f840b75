// Reads GEXF 1.1 to 1.3. Nested nodes are flattened, and times are ignored.
#include <fmt/format.h>

#include "graph/files/xml_graph.hpp"

namespace gpuassay::graph {
namespace {

class GexfReader : public XmlGraphReader {
 public:
  explicit GexfReader(GraphBuilder& builder) : builder_(builder) {}

  bool begin(const XmlTag& tag) override {
    const auto is = [&](std::string_view parent, std::string_view name) {
      return tag.name == name && tag.parent == parent;
    };
    if (is("nodes", "node")) {
      begin_node(tag);
    } else if (is("edges", "edge")) {
      begin_edge(tag);
    } else if (tag.name == "node" || tag.name == "edge") {
      throw Fault(fmt::format("<{0}> must be inside <{0}s>", tag.name));
    } else if (is("gexf", "graph")) {
      undirected =
          tag.choice("defaultedgetype", {"undirected", "mutual"}, {"directed"}).value_or(true);
      if (tag.find("mode") == "dynamic")
        builder_.warn(tag.line,
                      "the graph changes over time; all its nodes and edges are read, with their "
                      "last values");
    } else if (is("graph", "attributes")) {
      is_for_node_ = tag.find("class") != "edge";
    } else if (is("attributes", "attribute")) {
      begin_attribute(tag);
    } else if (is("node", "attvalues") || is("edge", "attvalues")) {
      is_for_node_ = tag.parent == "node";
    } else if (is("attvalues", "attvalue")) {
      take_value(tag);
    } else if (is("node", "position")) {
      for (const char* axis : {"x", "y", "z"}) {
        if (const auto value = tag.find(axis)) builder_.set_named(axis, nodes_.back(), *value);
      }
    } else {
      return is("attribute", "default") || tag.name == "nodes" || tag.name == "edges";
    }
    return true;
  }

  void end(std::string_view name, std::optional<std::string_view> text) override {
    if (name == "node") nodes_.pop_back();
    if (name != "default" || !text) return;
    if (is_for_node_) builder_.set_default(attribute_, *text);
    if (!is_for_node_ && is_weight_) builder_.set_default_weight(*text);
  }

 private:
  void begin_attribute(const XmlTag& tag) {
    const std::string id(tag.require("id"));
    const std::string title(tag.find("title").value_or(id));
    if (is_for_node_) {
      attribute_ = node_attributes_[id] = builder_.attribute(title, tag.type("type"));
    } else {
      // NetworkX numbers the parallel edges of a multigraph in this attribute.
      is_weight_ = title != "networkx_key" && builder_.edge_attribute(title, tag.type("type"));
      if (is_weight_) weight_id_ = id;
    }
  }

  void begin_node(const XmlTag& tag) {
    nodes_.push_back(builder_.declare(tag.require("id"), tag.line));
    if (const auto label = tag.find("label")) builder_.set_named("label", nodes_.back(), *label);
  }

  void begin_edge(const XmlTag& tag) {
    const std::uint32_t source = builder_.mention(tag.require("source"), tag.line);
    const std::uint32_t target = builder_.mention(tag.require("target"), tag.line);
    edge_ = builder_.add_edge(source, target,
                              tag.choice("type", {"undirected", "mutual"}, {"directed"}));
    const std::optional<std::string_view> weight = tag.find("weight");
    if (weight && builder_.edge_attribute("weight", AttributeType::real))
      builder_.set_weight(edge_, *weight);
  }

  void take_value(const XmlTag& tag) {
    // Early files call the attribute's number "id".
    const std::string_view id =
        tag.find("id") && !tag.find("for") ? tag.require("id") : tag.require("for");
    if (!is_for_node_) {
      if (id == weight_id_) builder_.set_weight(edge_, tag.require("value"));
      return;
    }
    const auto found = node_attributes_.find(id);
    if (found == node_attributes_.end())
      throw Fault(fmt::format("no <attribute> for nodes has the id {}", cited(id)));
    builder_.set(found->second, nodes_.back(), tag.require("value"));
  }

  GraphBuilder& builder_;
  std::map<std::string, std::size_t, std::less<>> node_attributes_;
  std::optional<std::string> weight_id_;
  /// Whether the open <attributes> or <attvalues> is about nodes.
  bool is_for_node_ = true;
  /// The open <attribute>: its number if it is for nodes, and otherwise whether it is the weight.
  std::size_t attribute_ = 0;
  bool is_weight_ = false;
  /// The open nodes, and the last edge.
  std::vector<std::uint32_t> nodes_;
  std::size_t edge_ = 0;
};

}  // namespace

std::unique_ptr<XmlGraphReader> gexf_reader(GraphBuilder& builder) {
  return std::make_unique<GexfReader>(builder);
}

}  // namespace gpuassay::graph
