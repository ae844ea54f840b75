// Gathers a graph from a file that declares its nodes and their attributes, as GraphML, GEXF, GML
// and Pajek files do. Nodes are numbered in the order of their first mention.
#pragma once

#include <map>
#include <unordered_map>

#include "graph/files/attributes.hpp"
#include "graph/files/tally.hpp"

namespace gpuassay::graph {

/// Its functions throw a Fault for a mistake in what they are given.
class GraphBuilder {
 public:
  GraphBuilder(const Source& source, const ReadOptions& options);

  /// For a file whose nodes are 1 to `count`, in place of `declare` and `mention`.
  void number_nodes(std::size_t count) { file_.names = NodeNames(count); }
  /// These return the number of a node. `mention` is for the ends of an edge.
  std::uint32_t declare(std::string_view id, std::uint64_t line);
  std::uint32_t mention(std::string_view id, std::uint64_t line);

  /// Returns the number of the attribute with this name. Its type widens to hold `type`.
  std::size_t attribute(const std::string& name, AttributeType type);
  void set(std::size_t attribute, std::uint32_t node, std::string_view value);
  /// Gives a node a label or a coordinate.
  void set_named(const std::string& name, std::uint32_t node, std::string_view value);
  void set_default(std::size_t attribute, std::string_view value);

  /// Returns the edge's number. Without `undirected`, the edge is as `finish` is told.
  std::size_t add_edge(std::uint32_t source, std::uint32_t target, std::optional<bool> undirected);
  /// Notes that edges have an attribute, and returns whether it is their weight.
  bool edge_attribute(const std::string& name, AttributeType type);
  /// An empty text leaves the weight as it is.
  void set_weight(std::size_t edge, std::string_view text);
  /// The weight of the edges that are added from now on.
  void set_default_weight(std::string_view text);

  void warn(std::uint64_t line, const std::string& text);
  /// With `named_by_labels`, the labels become the names, provided that all nodes have different
  /// labels. Throws invalid_argument or too_large.
  GraphFile finish(bool undirected, bool named_by_labels = false);

 private:
  struct Column {
    NodeAttribute attribute;
    std::string otherwise{};
    std::vector<std::pair<std::uint32_t, std::string>> given{};
  };

  std::optional<float> weight_of(std::string_view text) const;
  void fill_attributes();
  void warn_of_nodes_and_weights();

  const Source& source_;
  const ReadOptions& options_;
  GraphFile file_;
  std::unordered_map<std::string, std::uint32_t> nodes_;
  /// For each node, the line of its first mention, or 0 once it has been declared.
  std::vector<std::uint64_t> undeclared_;
  Tally declared_twice_;
  std::vector<Column> columns_;
  std::map<std::string, std::size_t> column_numbers_;
  std::vector<std::optional<bool>> undirected_;
  float default_weight_ = 1;
  /// The name of the edge attribute that is wanted as the weight, and of the one that was found.
  std::string wanted_weight_;
  std::string found_weight_;
  /// The first edge attribute that holds numbers, but is not the weight.
  std::string other_numbers_;
};

}  // namespace gpuassay::graph
