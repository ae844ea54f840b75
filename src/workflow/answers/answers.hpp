// The functions in the table of graph_measures.cpp, and what they share.
#pragma once

#include <numeric>

#include "gpuassay/sort.hpp"
#include "workflow/graph_measures.hpp"

namespace gpuassay::workflow {

using ComputeAnswer = GraphAnswer(const Graph&, const GraphSettings&, const GraphProgress&);

// iterated.cpp
ComputeAnswer pagerank_answer, hits_answer, eigenvector_answer, katz_answer;
// paths.cpp
ComputeAnswer distance_answer, betweenness_answer, edge_betweenness_answer, closeness_answer,
    harmonic_answer, forest_answer;
// structure.cpp
ComputeAnswer degree_answer, weighted_degree_answer, component_answer, community_answer,
    triangle_answer, core_answer, summary_answer;
// layout.cpp
ComputeAnswer layout_answer;

/// A table with a column for each axis. `positions` holds the coordinates node after node.
measure::NodeTable position_table(const std::vector<float>& positions, unsigned dimensions);

inline std::vector<std::uint32_t> rows_in_order(std::size_t count) {
  std::vector<std::uint32_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

enum class First { lowest, highest };

/// Equal keys keep the order of their rows.
template <class Key>
std::vector<std::uint32_t> rows_by(const Context& context, const std::vector<Key>& keys,
                                   First first) {
  const auto order = context.upload(rows_in_order(keys.size()));
  sort_by_key(context, context.upload(keys), order, {.descending = first == First::highest});
  return context.download(order);
}

/// A table of one column, sorted by its values.
template <class Value>
measure::NodeTable sorted_table(
    const Context& context, const Buffer<Value>& values, First first,
    measure::NodeColumn::Kind kind = measure::NodeColumn::Kind::quantity) {
  std::vector<Value> keys = context.download(values);
  measure::NodeTable table{.order = rows_by(context, keys, first)};
  table.columns.push_back({"", std::move(keys), kind});
  return table;
}

/// Such as "1 component" or "2 components".
inline std::string counted(std::uint64_t count, const std::string& one,
                           const std::string& several) {
  return std::to_string(count) + " " + (count == 1 ? one : several);
}

}  // namespace gpuassay::workflow
