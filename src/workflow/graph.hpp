// The jobs on graphs: running an algorithm on a file, and calibrating the layout. See front.hpp for
// what all jobs share. These two have no partial result, so they throw every error.
#pragma once

#include <map>

#include "base/files.hpp"
#include "gpuassay/centrality.hpp"
#include "gpuassay/graph_file.hpp"
#include "gpuassay/layout.hpp"
#include "measure/node_table.hpp"
#include "workflow/front.hpp"

namespace gpuassay::workflow {

inline const std::vector<std::string> graph_algorithms{
    "pagerank", "hits", "eigenvector", "katz", "degree", "components", "layout"};

/// What an algorithm found.
struct GraphAnswer {
  measure::NodeTable table;
  /// `facts` go into the JSON summary, and `outcome` states them as a phrase, such as "12
  /// iterations".
  measure::Fields facts{};
  std::string outcome{};
  /// If set, why the table is of no use, as when the scores diverge.
  std::string failure{};
  /// Set when a layout will be drawn: each node's PageRank, which sets its size in the picture.
  std::vector<float> ranks{};
};

/// Adds bytes to the end of the document called `name`.
using AppendToDocument = std::function<void(const std::string& name, std::string bytes)>;

struct GraphRequest {
  /// One of graph_algorithms.
  std::string algorithm{};
  /// The path of the graph file. It is opened through `files`, as are `personalize`, `start` and
  /// `pin`.
  std::string file{};
  base::Files files{};
  ReadOptions reading{};
  AdapterChoice adapter{};
  /// How long the device may go without answering.
  measure::Seconds timeout{60};

  /// If not set, the algorithm's own default.
  std::optional<double> tolerance{};
  std::size_t max_iterations = IterationOptions{}.max_iterations;
  double damping = PageRankOptions{}.damping;
  double alpha = KatzOptions{}.alpha;
  std::optional<std::string> personalize{};

  LayoutOptions layout{};
  std::optional<std::string> start{};
  std::optional<std::string> pin{};
  /// Set this if `render` draws a picture, and so needs the file's edges and the answer's ranks.
  bool for_picture = false;

  /// Turns an answer that has not failed into the documents that the front wants, such as CSV or a
  /// picture. It is called inside the task, so that a large graph need not be sent anywhere.
  std::function<void(const GraphAnswer&, const GraphFile&, const AppendToDocument&)> render;
};

struct GraphResult {
  /// In the format gpuassay-graph.
  Json summary;
  /// `outcome` and `failure` are copied from the GraphAnswer.
  std::string outcome;
  std::string failure;
  /// What the request's `render` made, by name.
  std::map<std::string, std::string> documents;
};

/// Returns nothing if the job was stopped. Throws invalid_argument if the graph is too large for
/// the device.
std::optional<GraphResult> analyze_graph(const GraphRequest& request, const Front& front);

struct CalibrateRequest {
  std::vector<std::size_t> sizes = CalibrationOptions{}.sizes;
  unsigned dimensions = 2;
  AdapterChoice adapter{};
  measure::Seconds timeout{60};
};

/// Returns JSON in the format gpuassay-calibration, or nothing if the job was stopped.
std::optional<Json> calibrate(const CalibrateRequest& request, const Front& front);

}  // namespace gpuassay::workflow
