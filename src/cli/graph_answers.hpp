// Runs one algorithm of `graph`, and puts its answer in a table.
#pragma once

#include "cli/graph_request.hpp"

namespace gpuassay::cli {

using Column = std::variant<std::vector<float>, std::vector<std::uint32_t>>;

struct Answer {
  std::string header;
  /// A value for each node.
  std::vector<Column> columns{};
  /// The nodes, as the table lists them.
  std::vector<std::uint32_t> order;
  /// Fields and a phrase for the summary.
  measure::Fields facts{};
  std::string outcome{};
  /// Why there is no table.
  std::string failure{};
  /// By their flags.
  std::map<std::string, std::string> pictures{};
};

/// `progress` is called with the iterations so far.
Answer answer(const GraphRequest& request, const Graph& graph, const GraphFile& file,
              const std::function<void(std::size_t)>& progress);
Answer layout_answer(const GraphRequest& request, const Graph& graph, const GraphFile& file,
                     const std::function<void(std::size_t)>& progress);

/// In pieces, which are formatted side by side.
std::vector<std::string> csv_of(const Answer& answer, const NodeNames& names,
                                std::size_t most_rows);

}  // namespace gpuassay::cli
