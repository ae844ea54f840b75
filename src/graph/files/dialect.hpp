// Works out a text table's dialect from its first lines: the delimiter, the header, and which field
// holds which column.
#pragma once

#include "graph/files/fields.hpp"

namespace gpuassay::graph {

/// The columns that a reader looks for.
struct Schema {
  /// For each column, the names that a header may give it, in lower case. The usual name is first.
  std::vector<std::vector<std::string>> names;
  /// The first `nodes` columns hold node names. The other columns hold numbers.
  std::size_t nodes = 0;
  /// The first `required` columns must be present.
  std::size_t required = 0;
  /// Whether messages may suggest the options of ReadOptions.
  bool takes_options = false;
};

struct Dialect {
  char delimiter = ' ';
  /// For each column of the schema that the table has, the index of its field in a row.
  std::vector<std::size_t> columns{};
  /// How many fields a row may have, and the line from which those limits were taken.
  std::size_t min_fields = 0;
  std::size_t max_fields = ~std::size_t{0};
  std::uint64_t model_line = 0;
  /// The fields of the header, if there is one.
  std::vector<std::string> header{};

  /// Throws a Fault for a row with too few fields or too many.
  void require_width(std::size_t fields, const Schema& schema) const;
};

/// Works out the dialect, and consumes any title and header from the head of `source`.
Dialect find_dialect(Source& source, const Schema& schema, const ReadOptions& options,
                     std::vector<std::string>& warnings);

}  // namespace gpuassay::graph
