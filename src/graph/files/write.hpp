// Writes a graph in the XML formats that Gephi, NetworkX and igraph read.
#pragma once

#include <string>

#include "gpuassay/graph_file.hpp"

namespace gpuassay::graph {

enum class XmlFormat { graphml, gexf };

/// A whole document with the file's edges, weights, direction, names and attributes. To save
/// results, append them to `file.attributes` first: an attribute replaces any earlier one of the
/// same name. In GEXF, the attribute "label" is the node's label, and the real attributes "x", "y"
/// and "z" are its position. A repeated edge is written once, as `file.edges.repeats` says. Throws
/// invalid_argument if the parts of `file` do not fit together.
std::string graph_xml(const GraphFile& file, XmlFormat format);

}  // namespace gpuassay::graph
