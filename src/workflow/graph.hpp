// The jobs on graphs: running algorithms on a file, and calibrating the layout. See front.hpp for
// what all jobs share. These two have no partial result, so they throw every error.
#pragma once

#include <map>

#include "base/files.hpp"
#include "workflow/front.hpp"
#include "workflow/graph_attributes.hpp"
#include "workflow/graph_measures.hpp"

namespace gpuassay::workflow {

/// What a picture shows of each node. Each name is that of a column, a measure or one of the file's
/// attributes, or is "none". A measure that was not asked for is run for the picture.
struct PictureRequest {
  std::string colour_by = "community";
  std::string size_by = "pagerank";
  /// Whether the colours show categories or a quantity, if that should not follow from the values.
  std::optional<measure::NodeColumn::Kind> colour_as{};
};

struct PictureColumns {
  std::vector<float> x;
  std::vector<float> y;
  std::optional<measure::NodeColumn> colour{};
  std::optional<measure::NodeColumn> size{};
};

/// What the job found, for its front to render.
struct GraphFindings {
  /// The columns of the request's measures, and then the nodes' labels if the file has any.
  measure::NodeTable table;
  /// Set if the request has a `picture`.
  std::optional<PictureColumns> picture{};
};

/// Where a front's `render` puts what it makes.
struct GraphSink {
  /// Adds bytes to the end of the document called `name`.
  std::function<void(const std::string& name, std::string bytes)> append;
  std::function<void(const std::string&)> warn;
};

struct GraphRequest {
  /// The names of one or more of graph_measures.
  std::vector<std::string> measures{};
  /// The path of the graph file. It is opened through `files`, as are the other paths here.
  std::string file{};
  base::Files files{};
  ReadOptions reading{};
  /// Leave out the nodes and edges of every other component.
  bool largest_component = false;
  AdapterChoice adapter{};
  /// How long the device may go without answering.
  measure::Seconds timeout{60};

  /// The settings that refer to nodes are filled in from the next four fields.
  GraphSettings settings{};
  /// The name or the label of a node.
  std::optional<std::string> source{};
  std::optional<std::string> personalize{};
  std::optional<std::string> start{};
  std::optional<std::string> pin{};
  /// Positions to use in place of running the layout. If this is `file`, they are its attributes.
  std::optional<std::string> positions{};

  std::optional<PictureRequest> picture{};
  /// Whether to write the graph in these formats, with everything that was found as attributes.
  bool graphml = false;
  bool gexf = false;

  /// Turns the findings into the documents that the front wants, such as CSV or a picture, unless
  /// a measure has failed. It is called inside the task, so that a large graph need not be sent
  /// anywhere. The file has its edges only if there is a `picture`.
  std::function<void(const GraphFindings&, const GraphFile&, const GraphSink&)> render;
};

/// The measures that the job may run: the request's own, and then those that its picture needs.
/// Throws invalid_argument if the request's own are unknown, repeated, or cannot share a table.
std::vector<const GraphMeasure*> measures_to_run(const GraphRequest& request);

struct GraphResult {
  /// In the format gpuassay-graph.
  Json summary;
  /// `outcome` and `failure` are as in a GraphAnswer, and cover all the measures.
  std::string outcome;
  std::string failure;
  /// What the request's `render` made, by name, and the documents "graphml" and "gexf".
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
