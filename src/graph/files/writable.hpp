// A GraphFile made ready for the XML writers: checked, with each edge and attribute once.
#pragma once

#include "graph/files/attributes.hpp"

namespace gpuassay::graph {

/// `text` for XML, between tags or in an attribute. Unlike base::xml_text, it keeps tabs and line
/// breaks.
std::string xml_value(std::string_view text);

struct WritableGraph {
  /// Throws invalid_argument if the parts of `file` do not fit together.
  explicit WritableGraph(const GraphFile& file);

  /// The attribute of this name, if there is one.
  const NodeAttribute* find(std::string_view name) const;

  /// The name of each node, as XML.
  std::vector<std::string> ids;
  /// The distinct edges, in the order of their first mention.
  EdgeList edges;
  /// The values are as XML, but the names are not.
  std::vector<NodeAttribute> attributes;
};

}  // namespace gpuassay::graph
