#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace gpuassay::measure {

/// A value for every node. A value is missing if it is a float that is not finite, the word
/// `missing`, or empty text.
struct NodeColumn {
  static constexpr std::uint32_t missing = 0xffffffff;

  enum class Kind {
    quantity,
    /// The values only tell groups apart, as the numbers of communities do.
    category,
    /// The values are the numbers of nodes, and are shown as their names.
    node,
  };

  std::string name;
  std::variant<std::vector<float>, std::vector<std::uint32_t>, std::vector<std::string>> values;
  Kind kind = Kind::quantity;
};

/// What graph algorithms found for each node.
struct NodeTable {
  std::vector<NodeColumn> columns{};
  /// The rows, in the order in which the table lists them.
  std::vector<std::uint32_t> order{};
  /// If not set, a row is not a node but an edge or a statistic, which the first columns name.
  bool rows_are_nodes = true;
};

/// The value as text, which is empty if the value is missing. A node is given by its number.
std::string cell_text(const NodeColumn& column, std::size_t row);

/// The values as numbers. A value that is missing, or is text but not a number, is not finite.
std::vector<float> numbers_of(const NodeColumn& column);

}  // namespace gpuassay::measure
