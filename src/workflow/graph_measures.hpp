// The table of everything that can be computed on a graph which is already on the device. Each
// entry is called a measure. Nothing here reads a file.
#pragma once

#include "gpuassay/centrality.hpp"
#include "gpuassay/communities.hpp"
#include "gpuassay/layout.hpp"
#include "measure/node_table.hpp"
#include "measure/result_json.hpp"

namespace gpuassay::workflow {

/// The options of all measures. Each measure reads those that concern it.
struct GraphSettings {
  /// If these are not set, each measure has its own default.
  std::optional<double> tolerance{};
  std::optional<std::size_t> max_iterations{};
  double damping = PageRankOptions{}.damping;
  std::vector<float> personalization{};
  double alpha = KatzOptions{}.alpha;

  /// Where `distances` starts, and whether it counts arcs.
  std::size_t source = 0;
  bool unweighted = false;
  /// Whether the measures with Weight::optional_length use the weights.
  bool weighted = false;
  std::optional<std::size_t> samples{};

  CommunityMethod method = CommunityMethod::louvain;
  double resolution = 1;
  /// For every measure that makes random choices. It replaces the seed in `layout`.
  std::uint32_t seed = 1;

  LayoutOptions layout{};
  /// The coordinates of nodes that must not move, and NaN for the others. It may be empty.
  std::vector<float> pins{};
};

/// What a measure found.
struct GraphAnswer {
  /// The most notable rows come first.
  measure::NodeTable table{};
  /// `facts` go into the JSON summary, and `outcome` states them as a phrase, such as "12
  /// iterations".
  Json facts = Json::object();
  std::string outcome{};
  /// If set, why the table is of no use, as when the scores diverge.
  std::string failure{};
  /// These and `failure` may hold the markers of base/options.hpp.
  std::vector<std::string> warnings{};
};

/// `share` is how much of the work is done, if that is known, and `detail` is such as "round 3".
using GraphProgress = std::function<void(std::optional<double> share, const std::string& detail)>;

struct GraphMeasure {
  /// What an edge's weight means to a measure.
  enum class Weight {
    ignored,
    /// A heavier edge is a closer tie. It must not be negative.
    strength,
    /// A strength that may be negative.
    signed_strength,
    /// A heavier edge is a longer way. It may be negative.
    length,
    /// Ignored, unless GraphSettings::weighted makes it a length, which must be positive.
    optional_length,
  };

  std::string name;
  std::string description;
  Weight weight = Weight::ignored;
  /// The names of its columns, which differ from those of every other measure of nodes.
  std::vector<std::string> columns{};
  /// Gives the columns no names. Call `run` instead.
  GraphAnswer (*compute)(const Graph&, const GraphSettings&, const GraphProgress&) = nullptr;
  /// If not empty, the names of the columns in a table of this measure alone.
  std::vector<std::string> lone_columns{};
  /// If not set, the rows are edges or statistics, and no other measure can share the table.
  bool rows_are_nodes = true;

  /// Waits for the device.
  GraphAnswer run(
      const Graph& graph, const GraphSettings& settings,
      const GraphProgress& progress = [](auto, const auto&) {}) const;

  bool accepts_negative_weights(const GraphSettings& settings) const;
};

const std::vector<GraphMeasure>& graph_measures();

/// Throws invalid_argument if no measure has this name.
const GraphMeasure& graph_measure(const std::string& name);

}  // namespace gpuassay::workflow
