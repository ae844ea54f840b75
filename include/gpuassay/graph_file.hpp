// Graphs from Matrix Market files and edge lists, plain or gzipped. docs/graphs.md describes both.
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
  /// Of the file as it is stored. Unknown for a pipe.
  std::optional<double> share;
  /// So far, or as many as the file declares.
  std::uint64_t edges = 0;
};

/// A message that suggests one of these names both the field and the command's flag for it, as in
/// "ReadOptions::skip = 1 (--skip 1)".
struct ReadOptions {
  bool undirected = false;
  bool unweighted = false;
  bool allow_negative_weights = false;

  /// The rest settle what an edge list leaves in doubt. A space stands for any run of blanks.
  std::optional<char> delimiter{};
  std::optional<char> decimal_mark{};
  /// Lines to pass over at the start.
  std::size_t skip = 0;
  /// The first row is an edge, whatever it looks like.
  bool no_header = false;
  /// Those of the source, the target and perhaps the weight: names in the header, or numbers
  /// from 1.
  std::vector<std::string> columns{};

  /// Called from one thread at a time. What it throws ends the reading.
  std::function<void(const ReadProgress&)> on_progress{};
};

struct GraphFile {
  EdgeList edges;
  NodeNames names;
  /// What was passed over: a title, or a column that might have been meant as the weight.
  std::vector<std::string> warnings;
};

/// Parses on all cores. The path "-" is standard input. Throws io, or invalid_argument with the
/// file, the line and the cause.
GraphFile read_graph(const std::filesystem::path& path, const ReadOptions& options = {});

/// From rows of a node and a weight, or of a node alone. Returns a weight for every node.
std::vector<float> read_personalization(const std::filesystem::path& path, const NodeNames& names);

/// From rows of a node and its coordinates. Returns those of every node, NaN where there is no row.
std::vector<float> read_positions(const std::filesystem::path& path, const NodeNames& names,
                                  unsigned dimensions);

}  // namespace gpuassay
