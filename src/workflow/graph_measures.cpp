#include "workflow/graph_measures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/escape.hpp"
#include "gpuassay/error.hpp"
#include "workflow/answers/answers.hpp"

namespace gpuassay::workflow {

const std::vector<GraphMeasure>& graph_measures() {
  using enum GraphMeasure::Weight;
  // clang-format off
  static const std::vector<GraphMeasure> all{
      {"pagerank", "Where a random walk spends its time",
       strength, {"pagerank"}, pagerank_answer, {"score"}},
      {"hits", "Hubs, and the authorities they point to",
       strength, {"hub", "authority"}, hits_answer},
      {"eigenvector", "Having well-connected neighbours",
       strength, {"eigenvector"}, eigenvector_answer, {"score"}},
      {"katz", "Being reached by many short walks",
       strength, {"katz"}, katz_answer, {"score"}},
      {"degree", "The number of arcs in and out",
       ignored, {"in_degree", "out_degree"}, degree_answer, {"in", "out"}},
      {"weighted-degree", "The weight of the arcs in and out",
       signed_strength, {"weighted_in_degree", "weighted_out_degree"}, weighted_degree_answer, {"in", "out"}},
      {"distances", "The shortest paths from one node",
       length, {"distance", "predecessor"}, distance_answer},
      {"betweenness", "Lying on many shortest paths",
       optional_length, {"betweenness"}, betweenness_answer, {"score"}},
      {"edge-betweenness", "The edges on many shortest paths",
       optional_length, {"source", "target", "score"}, edge_betweenness_answer, {}, false},
      {"closeness", "Being near the other nodes",
       optional_length, {"closeness"}, closeness_answer, {"score"}},
      {"harmonic", "The sum of 1 / distance from the others",
       optional_length, {"harmonic"}, harmonic_answer, {"score"}},
      {"spanning-forest", "The shortest edges that join all nodes",
       length, {"source", "target", "weight"}, forest_answer, {}, false},
      {"components", "The parts that no edge joins",
       ignored, {"component"}, component_answer},
      {"communities", "Groups with many edges inside them",
       strength, {"community"}, community_answer},
      {"triangles", "Triangles, and the clustering coefficient",
       ignored, {"triangles", "clustering"}, triangle_answer},
      {"core", "The deepest k-core that a node is in",
       ignored, {"core"}, core_answer},
      {"layout", "Positions for a picture",
       strength, {"x", "y", "z"}, layout_answer},
      {"summary", "Counts, density, degrees and components",
       ignored, {"statistic", "value"}, summary_answer, {}, false}};
  // clang-format on
  return all;
}

const GraphMeasure& graph_measure(const std::string& name) {
  std::vector<std::string> names;
  for (const GraphMeasure& measure : graph_measures()) {
    if (measure.name == name) return measure;
    names.push_back(measure.name);
  }
  throw Error(ErrorCode::invalid_argument,
              fmt::format("\"{}\" is not an algorithm; choose from {}", base::printable(name),
                          fmt::join(names, ", ")));
}

GraphAnswer GraphMeasure::run(const Graph& graph, const GraphSettings& settings,
                              const GraphProgress& progress) const {
  GraphAnswer answer = compute(graph, settings, progress);
  answer.table.rows_are_nodes = rows_are_nodes;
  for (std::size_t i = 0; i < answer.table.columns.size(); ++i)
    answer.table.columns[i].name = columns.at(i);
  return answer;
}

bool GraphMeasure::accepts_negative_weights(const GraphSettings& settings) const {
  return weight != Weight::strength && (weight != Weight::optional_length || !settings.weighted);
}

}  // namespace gpuassay::workflow
