#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace gpuassay::measure {

/// What a graph algorithm found for each node.
struct NodeTable {
  using Column = std::variant<std::vector<float>, std::vector<std::uint32_t>>;

  /// The names of the node's column and of the others, with commas between them.
  std::string header;
  /// Each has a value for every node.
  std::vector<Column> columns{};
  /// The nodes, in the order in which the table lists them.
  std::vector<std::uint32_t> order{};
};

}  // namespace gpuassay::measure
