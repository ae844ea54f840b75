// What the readers of GraphML and GEXF share.
#pragma once

#include <memory>
#include <span>

#include "graph/files/builder.hpp"

namespace gpuassay::graph {

/// The start of an element. The names of elements are without their namespace prefixes.
struct XmlTag {
  std::optional<std::string_view> find(std::string_view attribute) const;
  /// Throws a Fault if the attribute is missing.
  std::string_view require(std::string_view attribute) const;
  /// Whether the attribute, if it is there, has one of the values `yes`. Throws a Fault unless it
  /// has one of those or one of `no`.
  std::optional<bool> choice(std::string_view attribute,
                             std::initializer_list<std::string_view> yes,
                             std::initializer_list<std::string_view> no) const;
  /// The type that the attribute names. Lists, dates and unknown types are text.
  AttributeType type(std::string_view attribute) const;

  std::string_view name;
  std::string_view parent;
  std::span<const std::string_view> attributes;
  std::uint64_t line = 0;
};

/// Gets the elements under the root.
class XmlGraphReader {
 public:
  virtual ~XmlGraphReader() = default;

  /// Returns false to pass over the element with all that is in it.
  virtual bool begin(const XmlTag& tag) = 0;
  /// `text` is set if the element has no children.
  virtual void end(std::string_view name, std::optional<std::string_view> text) = 0;

  /// Whether the graph as a whole is declared undirected.
  bool undirected = true;
};

std::unique_ptr<XmlGraphReader> graphml_reader(GraphBuilder& builder);
std::unique_ptr<XmlGraphReader> gexf_reader(GraphBuilder& builder);

}  // namespace gpuassay::graph
