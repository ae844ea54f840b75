// How a table of text is laid out, worked out from its first lines.
#pragma once

#include "graph/files/fields.hpp"

namespace gpuassay::graph {

/// The columns that are wanted.
struct Schema {
  /// What a header may call each, in lower case. The first is the usual name.
  std::vector<std::vector<std::string>> names;
  /// So many of the first name nodes. The others hold numbers.
  std::size_t nodes = 0;
  /// So many of the first must be there.
  std::size_t required = 0;
  /// Whether messages may suggest the options of ReadOptions.
  bool takes_options = false;
};

struct Dialect {
  char delimiter = ' ';
  /// The field of each wanted column that the table has.
  std::vector<std::size_t> columns{};
  /// The fields that a row may have, and the line that showed it.
  std::size_t least = 0;
  std::size_t most = ~std::size_t{0};
  std::uint64_t model_line = 0;

  /// Throws a Fault for a row with too few fields or too many.
  void require_width(std::size_t fields, const Schema& schema) const;
};

/// Takes any title and header from the head of `source`.
Dialect find_dialect(Source& source, const Schema& schema, const ReadOptions& options,
                     std::vector<std::string>& warnings);

}  // namespace gpuassay::graph
