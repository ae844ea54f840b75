// Reads graphs from edge lists, Matrix Market, GraphML and other files, plain or gzipped, and
// writes them as GraphML or GEXF. docs/graph-files.md describes the formats.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpuassay/graph.hpp"

namespace gpuassay {

/// The name that each node has in a graph file, looked up by node number.
class NodeNames {
 public:
  /// The names 1 to `count`.
  explicit NodeNames(std::size_t count = 0) : numbered_(count) {}

  void push_back(std::string_view name);
  std::size_t size() const { return numbered_ + ends_.size(); }
  std::string operator[](std::size_t node) const;

 private:
  std::size_t numbered_;
  std::string text_;
  std::vector<std::size_t> ends_;
};

struct ReadProgress {
  /// The fraction of the file that has been read, before any decompression. Unknown for a pipe.
  std::optional<double> share;
  /// The edges read so far, or the number of edges that the file declares.
  std::uint64_t edges = 0;
};

/// An error or a warning that suggests one of these options names both the field and the command's
/// flag, as in "ReadOptions::skip = 1 (--skip 1)".
struct ReadOptions {
  /// Every edge goes both ways, whatever the file says.
  bool undirected = false;
  bool unweighted = false;
  bool allow_negative_weights = false;

  /// The next five options are for edge lists whose format cannot be guessed. As a delimiter, a
  /// space stands for any run of blanks.
  std::optional<char> delimiter{};
  std::optional<char> decimal_mark{};
  /// How many lines to skip at the start.
  std::size_t skip = 0;
  /// Read the first row as an edge, even if it looks like a header.
  bool no_header = false;
  /// The columns of the source, the target and optionally the weight. Each is a name in the header,
  /// or a number counted from 1.
  std::vector<std::string> columns{};

  /// Called from one thread at a time. An exception from this callback ends the reading.
  std::function<void(const ReadProgress&)> on_progress{};

  /// Every edge goes only from its source to its target, whatever the file says.
  bool directed = false;
  /// What becomes of a repeated edge. By default, repeats add up in Matrix Market and in a file
  /// that says it counts events, and otherwise the last weight counts.
  std::optional<Repeats> repeated{};
  /// Read lines that start with # or % as rows, and not as comments.
  bool no_comments = false;
  /// Each row is a node and then its neighbours, as in a file whose name ends in .adjlist.
  bool adjacency_list = false;
  /// A table with a row for each node. Its other columns become attributes, and a node that is in
  /// no edge is added to the graph.
  std::optional<std::filesystem::path> nodes{};
};

/// Something that a file says about each node, such as its label.
struct NodeAttribute {
  enum class Type { text, integer, real, boolean };

  std::string name;
  Type type = Type::text;
  /// The value of each node, as text. It is empty for a node that has no value.
  std::vector<std::string> values{};
};

struct GraphFile {
  EdgeList edges;
  NodeNames names;
  /// Notes on what was ignored or guessed, such as a title or a column that might be the weight.
  std::vector<std::string> warnings;
  /// A node's label is the attribute called "label", and its position is "x", "y" and "z".
  std::vector<NodeAttribute> attributes{};
};

/// Parses on all cores. The path "-" is standard input. Throws io, or invalid_argument with the
/// file, the line and the cause.
GraphFile read_graph(const std::filesystem::path& path, const ReadOptions& options = {});

/// Writes the graph with its attributes, as GraphML or GEXF according to the path's extension,
/// which is .graphml or .gexf. Throws io, or invalid_argument if the parts of `file` do not fit
/// together. An attribute replaces any earlier one of the same name.
void write_graph(const std::filesystem::path& path, const GraphFile& file);

/// Reads a file whose rows hold a node and a weight, or a node alone, which gets weight 1. Returns
/// a weight for every node, which is 0 for a node that has no row.
std::vector<float> read_personalization(const std::filesystem::path& path, const NodeNames& names);

/// Reads a file whose rows hold a node and its coordinates. Returns the coordinates of every node,
/// which are NaN for a node that has no row.
std::vector<float> read_positions(const std::filesystem::path& path, const NodeNames& names,
                                  unsigned dimensions);

}  // namespace gpuassay
