// The graph behind the page's Graph view. Each graph has a worker and a module of its own, so there
// is one. web/src/page/graph/worker/graph-core.ts is the other side.
#pragma once

#include "bindings/options.hpp"
#include "gpuassay/layout.hpp"
#include "graph/store.hpp"
#include "workflow/graph_attributes.hpp"

namespace gpuassay::bindings {

/// `Style` of web/src/page/graph/drawing/frame.wgsl.
struct NodeStyle {
  /// The node's place in the order of sizes, from 1 for the smallest.
  std::uint32_t height;
  /// The radius, where that of an average node is 1.
  float size;
  /// Red is the lowest byte.
  std::uint32_t colour;
  /// The node's entry in the legend.
  std::uint32_t group;
};

struct Explored {
  Explored(const Context& context, GraphFile read);

  /// The number and the label of each of `nodes`.
  Value named(std::span<const std::uint32_t> nodes) const;
  /// The edges that the layout follows and the page draws, each as an arc both ways.
  const graph::Adjacency& arcs() const { return graph.store().adjacency(graph::Arcs::both); }

  const GraphFile file;
  const Graph graph;
  std::optional<Layout> layout{};
  /// The columns of the measures that have been worked out so far, and what each measure had to
  /// say, by its name.
  std::vector<measure::NodeColumn> columns{};
  std::map<std::string, std::vector<std::string>> notes{};
  /// The values that the nodes are coloured by and sized by, if any.
  std::optional<measure::NodeColumn> colour{};
  std::optional<measure::NodeColumn> size{};

  /// The nodes, largest first, and the place of each node in that list.
  std::vector<std::uint32_t> order{};
  std::vector<std::uint32_t> places{};
  /// What the page draws from. These are written in place, so that no frame finds them gone.
  const Buffer<NodeStyle> device_styles;
  const graph::Words device_order;
};

/// Throws unless a graph has been opened.
Explored& explored();
/// Throws unless the graph has a layout.
Layout& explored_layout();

/// Tells the page what is being done, and lets the worker take its messages. Throws if the visitor
/// has pressed Stop.
void report_work(const std::string& activity, std::optional<double> share = {});

// Each of these is one file's methods.
Methods moving_methods();
Methods node_methods();
Methods look_methods();
Methods saving_methods();

}  // namespace gpuassay::bindings
