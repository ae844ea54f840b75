// Runs the measures of one request, and arranges their answers for a table, a picture or a file.
#pragma once

#include "workflow/graph_input.hpp"

namespace gpuassay::workflow {

class GraphAnalysis {
 public:
  /// Both arguments must outlive the analysis. Throws invalid_argument if the request's picture
  /// names a column that cannot be had.
  GraphAnalysis(const GraphRequest& request, const GraphInput& input);

  /// Stops at the first measure that fails. `on_measure` is called with the name of each as it
  /// starts. Returns what the measures have to say, without a table.
  GraphAnswer run(const Graph& graph,
                  const std::function<GraphProgress(const std::string&)>& on_measure);

  // The rest are for after a `run` that did not fail.

  GraphFindings findings() const;
  /// If a spanning forest was found, it replaces `edges`.
  void keep_found_edges(EdgeList& edges) const;
  /// Adds every column of nodes that was computed.
  void add_as_attributes(GraphFile& file) const;

 private:
  /// Where a picture gets the values that `name` stands for. Both pointers are null for "none".
  struct Origin {
    const GraphMeasure* measure = nullptr;
    std::size_t column = 0;
    const NodeAttribute* attribute = nullptr;
  };

  Origin origin_of(const std::string& name, const std::string& option);
  std::optional<measure::NodeColumn> values_from(const Origin& origin) const;
  GraphAnswer answer_of(const GraphMeasure& measure, const Graph& graph,
                        const GraphProgress& progress) const;
  bool is_requested(const GraphMeasure& measure) const;

  const GraphRequest& request_;
  const GraphInput& input_;
  /// The request's own measures come first.
  std::vector<const GraphMeasure*> measures_;
  std::map<std::string, measure::NodeTable> tables_;
  Origin colour_;
  Origin size_;
};

}  // namespace gpuassay::workflow
