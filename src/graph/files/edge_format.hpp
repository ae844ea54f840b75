// How the rows of an edge list or an adjacency list are to be read.
#pragma once

#include "graph/files/dialect.hpp"
#include "graph/files/preamble.hpp"

namespace gpuassay::graph {

struct EdgeFormat {
  enum class Rows {
    /// Each column has its field.
    table,
    /// A source, a target and a Python dictionary, as NetworkX's write_edgelist makes them.
    with_dictionary,
    /// A node and its neighbours.
    adjacency
  };

  /// Works out the format, and consumes any title and header from the head of `source`.
  EdgeFormat(Source& source, const ReadOptions& options, bool as_adjacency_list,
             std::vector<std::string>& warnings);

  /// Whether `row` is the header again, as in files that were joined into one. Throws a Fault if
  /// it is a header with the columns in another order.
  bool repeats_header(const std::vector<std::string_view>& row) const;
  /// Whether the two words are names that a header may give to the source and the target.
  bool names_both_ends(std::string_view source, std::string_view target) const;
  /// Removes the dictionary from the end of `line`, and returns it. It is empty if there is none.
  std::string_view take_dictionary(std::string_view& line) const;

  Schema schema;
  Preamble preamble;
  Dialect dialect;
  Rows rows = Rows::table;
  bool weighted = false;
  /// The key of the weight in a dictionary.
  std::string weight_key = "weight";
  /// The field of Gephi's column Type, which calls an edge directed or undirected.
  std::optional<std::size_t> type_field;
};

/// The text of the value that a Python dictionary has for `key`. Throws a Fault if the dictionary
/// is not closed.
std::optional<std::string_view> dictionary_value(std::string_view dictionary, std::string_view key);

}  // namespace gpuassay::graph
