// Reads GraphML. Nested graphs are flattened into one.
#include <fmt/format.h>

#include "graph/files/xml_graph.hpp"

namespace gpuassay::graph {
namespace {

class GraphmlReader : public XmlGraphReader {
 public:
  explicit GraphmlReader(GraphBuilder& builder) : builder_(builder) {}

  bool begin(const XmlTag& tag) override {
    if (data_depth_ > 0) return begin_inside_data(tag);
    if (tag.name == "key" && tag.parent == "graphml") return begin_key(tag);
    if (tag.name == "default" && tag.parent == "key") return true;
    if (tag.name == "graph" && tag.parent != "key") return begin_graph(tag);
    if (tag.name == "data" && (tag.parent == "node" || tag.parent == "edge"))
      return begin_data(tag);
    if (tag.name == "hyperedge") throw Fault("the graph has hyperedges, which cannot be read");
    if (tag.name == "locator")
      throw Fault("part of the graph is in another file, which is not loaded");
    if (tag.name != "node" && tag.name != "edge") return false;
    if (tag.parent != "graph") throw Fault(fmt::format("<{}> must be inside <graph>", tag.name));
    if (tag.name == "node") {
      owners_.push_back(builder_.declare(tag.require("id"), tag.line));
      return true;
    }
    const std::uint32_t source = builder_.mention(tag.require("source"), tag.line);
    const std::uint32_t target = builder_.mention(tag.require("target"), tag.line);
    const std::optional<bool> own = tag.choice("directed", {"false", "0"}, {"true", "1"});
    owners_.push_back(builder_.add_edge(source, target, own.value_or(graphs_.back())));
    return true;
  }

  void end(std::string_view name, std::optional<std::string_view> text) override {
    if (data_depth_ > 0) {
      if (--data_depth_ == 0 && text) end_data(*text);
      // yEd keeps a node's label among its graphics.
      if (name == "NodeLabel" && text && is_for_node_ && !without_space(*text).empty() &&
          !std::exchange(has_drawn_label_, true))
        builder_.set_named("label", node(), *text);
    } else if (name == "default" && text) {
      if (key_->attribute) builder_.set_default(*key_->attribute, *text);
      if (is_weight(*key_)) builder_.set_default_weight(*text);
    } else if (name == "graph") {
      graphs_.pop_back();
    } else if (name == "node" || name == "edge") {
      owners_.pop_back();
    }
  }

 private:
  struct Key {
    std::string name;
    AttributeType type = AttributeType::text;
    bool is_for_edges = false;
    /// Set if the key is for nodes.
    std::optional<std::size_t> attribute{};
  };

  std::uint32_t node() const { return static_cast<std::uint32_t>(owners_.back()); }

  bool is_weight(const Key& key) {
    return key.is_for_edges && builder_.edge_attribute(key.name, key.type);
  }

  bool begin_key(const XmlTag& tag) {
    const std::string_view id = tag.require("id");
    const std::string_view domain = tag.find("for").value_or("all");
    const bool is_graphics = tag.find("yfiles.type").has_value();
    Key key{std::string(tag.find("attr.name").value_or(id)), tag.type("attr.type"),
            !is_graphics && (domain == "edge" || domain == "all")};
    if (!is_graphics && (domain == "node" || domain == "all"))
      key.attribute = builder_.attribute(key.name, key.type);
    // The builder hears of all keys before it has to say which is the weight.
    is_weight(key);
    // igraph gives the same id to keys for nodes and for edges in some releases.
    for (auto [keys, applies] :
         {std::pair{&node_keys_, domain != "edge"}, {&edge_keys_, domain != "node"}}) {
      if (applies && domain != "graph") key_ = &((*keys)[std::string(id)] = key);
    }
    return domain != "graph";
  }

  bool begin_graph(const XmlTag& tag) {
    const std::optional<bool> own = tag.choice("edgedefault", {"undirected"}, {"directed"});
    graphs_.push_back(own.value_or(graphs_.empty() || graphs_.back()));
    undirected = graphs_.front();
    return true;
  }

  bool begin_data(const XmlTag& tag) {
    is_for_node_ = tag.parent == "node";
    const auto& keys = is_for_node_ ? node_keys_ : edge_keys_;
    const auto found = keys.find(tag.require("key"));
    if (found == keys.end()) {
      throw Fault(
          fmt::format("no <key> for {}s has the id {}", tag.parent, cited(tag.require("key"))));
    }
    key_ = &found->second;
    data_depth_ = 1;
    has_drawn_label_ = false;
    return true;
  }

  bool begin_inside_data(const XmlTag& tag) {
    if (tag.parent == "NodeLabel") return false;
    if (tag.name == "Geometry" && is_for_node_) {
      for (const char* axis : {"x", "y"})
        builder_.set_named(axis, node(), tag.find(axis).value_or(""));
    }
    ++data_depth_;
    return true;
  }

  void end_data(std::string_view text) {
    if (is_for_node_ && key_->attribute) builder_.set(*key_->attribute, node(), text);
    if (!is_for_node_ && is_weight(*key_)) builder_.set_weight(owners_.back(), text);
  }

  GraphBuilder& builder_;
  std::map<std::string, Key, std::less<>> node_keys_;
  std::map<std::string, Key, std::less<>> edge_keys_;
  /// The key of the open <key> or <data>.
  const Key* key_ = nullptr;
  /// For each open <graph>, whether its edges are undirected by default.
  std::vector<bool> graphs_;
  /// The number of each open <node> and <edge>.
  std::vector<std::size_t> owners_;
  /// How many elements are open from <data> inward.
  std::size_t data_depth_ = 0;
  bool is_for_node_ = false;
  bool has_drawn_label_ = false;
};

}  // namespace

std::unique_ptr<XmlGraphReader> graphml_reader(GraphBuilder& builder) {
  return std::make_unique<GraphmlReader>(builder);
}

}  // namespace gpuassay::graph
