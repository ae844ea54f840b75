// Reads the rows of a table of nodes, one after the other.
#pragma once

#include <span>

#include "graph/files/source.hpp"

namespace gpuassay::graph {

struct TableRow {
  std::span<const std::string_view> fields;
  std::uint64_t line = 0;
  /// The row starts with # or %. So may the name of a node, which only the graph can tell.
  bool may_be_comment = false;
};

/// Calls `use` for each of the remaining rows. A quoted field may go on over several lines. A Fault
/// is thrown as invalid_argument with its line, or is ignored if the row may be a comment.
void for_each_row(Source& source, char delimiter, bool has_trailing_comments,
                  const std::function<void(const TableRow&)>& use);

}  // namespace gpuassay::graph
