#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace gpuassay::measure {

/// What a graph algorithm found for each node.
struct NodeTable {
  using Column = std::variant<std::vector<float>, std::vector<std::uint32_t>>;

  /// The comma-separated names of all columns, starting with the column that names the node.
  std::string header;
  /// Each column has a value for every node.
  std::vector<Column> columns{};
  /// The nodes, in the order in which the table lists them.
  std::vector<std::uint32_t> order{};
};

}  // namespace gpuassay::measure
