// The values of node attributes. They are held as text, in one spelling for each type.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gpuassay/graph_file.hpp"

namespace gpuassay::graph {

using AttributeType = NodeAttribute::Type;

/// `text` as a value of the type: "true" for "True", and "7" for " +7". Returns nothing if `text`
/// is no such value, and an empty string for a missing value, which includes NaN.
std::optional<std::string> as_value(std::string_view text, AttributeType type);

/// The narrowest type that holds the values of both types.
AttributeType common_type(AttributeType a, AttributeType b);

/// Brings every value into the spelling of the attribute's type. If some value is not of that type,
/// the type is widened first: from integer to real, and from any type to text.
void settle_values(NodeAttribute& attribute);

/// Whether the attribute of this name is a node's label or one of its coordinates.
inline bool is_label_or_axis(std::string_view name) {
  return name == "label" || name == "x" || name == "y" || name == "z";
}

}  // namespace gpuassay::graph
