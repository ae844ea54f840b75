// Converts between the node attributes of a graph's file and the columns of a table.
#pragma once

#include "gpuassay/graph_file.hpp"
#include "measure/node_table.hpp"

namespace gpuassay::workflow {

/// Returns null if the file has no attribute of this name.
const NodeAttribute* attribute_named(const GraphFile& file, std::string_view name);

bool holds_numbers(const NodeAttribute& attribute);

/// The node's label if the file gives one, and otherwise its name.
std::string label_of(const GraphFile& file, std::size_t node);

/// Adds the column "label", if any node has a label that differs from its name.
void add_label_column(measure::NodeTable& table, const GraphFile& file);

measure::NodeColumn as_column(const NodeAttribute& attribute);
NodeAttribute as_attribute(const measure::NodeColumn& column, const NodeNames& names);

}  // namespace gpuassay::workflow
