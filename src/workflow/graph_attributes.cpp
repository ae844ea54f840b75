#include "workflow/graph_attributes.hpp"

#include <algorithm>
#include <set>

namespace gpuassay::workflow {
namespace {

/// Whole numbers may be amounts, or the numbers of groups. They are taken for groups if they have
/// few different values, or the name of one of our own columns of groups.
measure::NodeColumn::Kind kind_of(const NodeAttribute& attribute) {
  using enum measure::NodeColumn::Kind;
  if (attribute.type == NodeAttribute::Type::real) return quantity;
  if (!holds_numbers(attribute) || attribute.name == "community" || attribute.name == "component")
    return category;
  std::set<std::string_view> different;
  for (const std::string& value : attribute.values) {
    if (!value.empty()) different.insert(value);
    if (different.size() > 12) return quantity;
  }
  return category;
}

}  // namespace

const NodeAttribute* attribute_named(const GraphFile& file, std::string_view name) {
  const auto found = std::ranges::find(file.attributes, name, &NodeAttribute::name);
  return found == file.attributes.end() ? nullptr : &*found;
}

bool holds_numbers(const NodeAttribute& attribute) {
  return attribute.type == NodeAttribute::Type::integer ||
         attribute.type == NodeAttribute::Type::real;
}

std::string label_of(const GraphFile& file, std::size_t node) {
  const NodeAttribute* const labels = attribute_named(file, "label");
  return labels == nullptr || labels->values[node].empty() ? file.names[node]
                                                           : labels->values[node];
}

void add_label_column(measure::NodeTable& table, const GraphFile& file) {
  const NodeAttribute* const labels = attribute_named(file, "label");
  for (std::size_t node = 0; labels != nullptr && node < file.names.size(); ++node) {
    if (label_of(file, node) != file.names[node])
      return table.columns.push_back({"label", labels->values});
  }
}

measure::NodeColumn as_column(const NodeAttribute& attribute) {
  return {attribute.name, attribute.values, kind_of(attribute)};
}

NodeAttribute as_attribute(const measure::NodeColumn& column, const NodeNames& names) {
  using enum NodeAttribute::Type;
  using measure::NodeColumn;
  const auto* const words = std::get_if<std::vector<std::uint32_t>>(&column.values);
  const bool holds_nodes = column.kind == NodeColumn::Kind::node;
  NodeAttribute made{column.name, words == nullptr ? real : integer};
  if (holds_nodes) made.type = text;
  for (std::size_t node = 0; node < names.size(); ++node) {
    const bool is_node = holds_nodes && words != nullptr && (*words)[node] != NodeColumn::missing;
    made.values.push_back(is_node ? names[(*words)[node]] : measure::cell_text(column, node));
  }
  return made;
}

}  // namespace gpuassay::workflow
