#include "graph/files/xml_graph.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "graph/files/read.hpp"
#include "graph/files/xml.hpp"

namespace gpuassay::graph {
namespace {

/// Picks the reader by the root element, and keeps track of where the parser is.
class XmlGraphHandler : public XmlHandler {
 public:
  explicit XmlGraphHandler(GraphBuilder& builder) : builder_(builder) {}

  void open(std::string_view name, std::span<const std::string_view> attributes) override {
    constexpr std::size_t max_depth = 256;
    if (path_.size() + passed_over_ == max_depth)
      throw Fault(fmt::format("elements are nested more than {} deep", max_depth));
    name.remove_prefix(name.find(':') + 1);
    text_.clear();
    is_leaf_ = false;
    if (path_.empty()) {
      choose_reader(name);
    } else if (passed_over_ > 0 || is_further_graph(name) ||
               !reader->begin({name, path_.back(), attributes, line})) {
      ++passed_over_;
      return;
    }
    path_.emplace_back(name);
    is_leaf_ = true;
  }

  void text(std::string_view text) override {
    if (is_leaf_) text_ += text;
  }

  void close() override {
    if (passed_over_ > 0) {
      --passed_over_;
      return;
    }
    if (path_.size() > 1)
      reader->end(path_.back(), is_leaf_ ? std::optional<std::string_view>(text_) : std::nullopt);
    path_.pop_back();
    is_leaf_ = false;
  }

  std::unique_ptr<XmlGraphReader> reader;

 private:
  void choose_reader(std::string_view root) {
    if (reader) throw Fault("the XML is not well formed: there is a second root element");
    if (root != "graphml" && root != "gexf") {
      throw Fault(
          fmt::format("this is XML with the root element {}; of XML formats, only GraphML "
                      "and GEXF can be read",
                      cited(root)));
    }
    reader = root == "gexf" ? gexf_reader(builder_) : graphml_reader(builder_);
  }

  bool is_further_graph(std::string_view name) {
    if (path_.size() > 1 || name != "graph") return false;
    if (++graphs_ == 2)
      builder_.warn(line, "the file has several graphs, and only the first is read");
    return graphs_ > 1;
  }

  GraphBuilder& builder_;
  std::vector<std::string> path_;
  /// How many of the open elements are being passed over. They are not in the path.
  std::size_t passed_over_ = 0;
  std::size_t graphs_ = 0;
  bool is_leaf_ = false;
  std::string text_;
};

}  // namespace

std::optional<std::string_view> XmlTag::find(std::string_view attribute) const {
  for (std::size_t i = 0; i < attributes.size(); i += 2) {
    if (attributes[i] == attribute) return attributes[i + 1];
  }
  return std::nullopt;
}

std::string_view XmlTag::require(std::string_view attribute) const {
  if (const std::optional<std::string_view> value = find(attribute)) return *value;
  throw Fault(fmt::format("<{}> has no {}", name, attribute));
}

std::optional<bool> XmlTag::choice(std::string_view attribute,
                                   std::initializer_list<std::string_view> yes,
                                   std::initializer_list<std::string_view> no) const {
  const std::optional<std::string_view> value = find(attribute);
  if (!value) return std::nullopt;
  const std::string word = lower_case(without_space(*value));
  if (std::ranges::count(yes, word) > 0) return true;
  if (std::ranges::count(no, word) > 0) return false;
  throw Fault(fmt::format("<{}> has {} as its {}, which must be one of: {}, {}", name,
                          cited(*value), attribute, fmt::join(yes, ", "), fmt::join(no, ", ")));
}

AttributeType XmlTag::type(std::string_view attribute) const {
  const std::string word = lower_case(find(attribute).value_or(""));
  if (word == "int" || word == "integer" || word == "long" || word == "short" || word == "byte")
    return AttributeType::integer;
  if (word == "float" || word == "double" || word == "bigdecimal") return AttributeType::real;
  return word == "boolean" ? AttributeType::boolean : AttributeType::text;
}

GraphFile read_xml_graph(Source& source, const ReadOptions& options) {
  GraphBuilder builder(source, options);
  XmlGraphHandler handler(builder);
  try {
    parse_xml(source, handler);
  } catch (const Fault& fault) {
    source.refuse(handler.line, fault.what());
  }
  return builder.finish(handler.reader && handler.reader->undirected);
}

}  // namespace gpuassay::graph
