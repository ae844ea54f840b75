// Graphs: their centralities and their layout.
#include "bindings/compute/objects.hpp"
#include "bindings/edge_list.hpp"

namespace gpuassay::bindings {
namespace {

Value new_graph(const Value& arguments) {
  const Graph made(context(), edge_list_of(arguments));
  return {{"id", keep(made)},
          {"nodes", made.nodes()},
          {"edges", made.edges()},
          {"repeatedEdges", made.repeated_edges()}};
}

const Graph& graph_of(const Value& arguments) { return object<Graph>(arguments, "graph"); }

Value find_degrees(const Value& arguments) {
  const Degrees found = degrees(graph_of(arguments));
  return {{"in", keep_array(found.in)}, {"out", keep_array(found.out)}};
}

Value find_components(const Value& arguments) {
  const Components found = components(graph_of(arguments));
  return {{"labels", keep_array(found.labels)}, {"count", found.count}};
}

Value described(const Convergence& convergence) {
  constexpr std::array outcomes{"converged", "stalled", "outOfIterations", "diverged"};
  return {{"outcome", outcomes.at(static_cast<std::size_t>(convergence.outcome))},
          {"iterations", convergence.iterations},
          {"change", std::isfinite(convergence.change) ? convergence.change
                                                       : std::numeric_limits<double>::max()},
          {"ok", convergence.ok()}};
}

Value described(const Centrality& found) {
  return {{"scores", keep_array(found.scores)}, {"convergence", described(found.convergence)}};
}

Value described(const LayoutState& state) {
  return {
      {"iterations", state.iterations}, {"movement", state.movement}, {"settled", state.settled}};
}

/// Reads IterationOptions or SettleOptions, which have the same fields.
template <class Stopping = IterationOptions>
Stopping stopping_of(const Value& arguments) {
  Stopping options;
  Options(arguments)
      .read("tolerance", options.tolerance)
      .read("maxIterations", options.max_iterations);
  options.on_progress = [](const auto& so_far) { notify(described(so_far)); };
  return options;
}

Value find_pagerank(const Value& arguments) {
  PageRankOptions options{.iteration = stopping_of(arguments)};
  Options(arguments)
      .read("damping", options.damping)
      .read("personalization", options.personalization);
  return described(pagerank(graph_of(arguments), options));
}

Value find_hits(const Value& arguments) {
  const Hits found = hits(graph_of(arguments), stopping_of(arguments));
  return {{"hubs", keep_array(found.hubs)},
          {"authorities", keep_array(found.authorities)},
          {"convergence", described(found.convergence)}};
}

Value find_eigenvector(const Value& arguments) {
  return described(eigenvector_centrality(graph_of(arguments), stopping_of(arguments)));
}

Value find_katz(const Value& arguments) {
  KatzOptions options{.iteration = stopping_of(arguments)};
  Options(arguments).read("alpha", options.alpha);
  const Katz found = katz_centrality(graph_of(arguments), options);
  Value reply = described(found);
  if (found.usable_alpha) reply["usableAlpha"] = *found.usable_alpha;
  return reply;
}

Value new_layout(const Value& arguments) {
  LayoutOptions options;
  Options(arguments)
      .read("dimensions", options.dimensions)
      .read("compat", options.compat, {"paper", "networkx"})
      .read("repulsion", options.repulsion, {"automatic", "exact", "grid"})
      .read("exactMaxNodes", options.exact_max_nodes)
      .read("scaling", options.scaling)
      .read("gravity", options.gravity)
      .read("strongGravity", options.strong_gravity)
      .read("linlog", options.linlog)
      .read("distributedAttraction", options.distributed_attraction)
      .read("jitterTolerance", options.jitter_tolerance)
      .read("start", options.start)
      .read("seed", options.seed);
  Layout layout(graph_of(arguments), options);
  const bool exact = layout.repulsion() == Repulsion::exact;
  return {{"id", keep(std::move(layout))}, {"repulsion", exact ? "exact" : "grid"}};
}

Layout& layout_of(const Value& arguments) { return object<Layout>(arguments, "layout"); }

Value step_layout(const Value& arguments) {
  layout_of(arguments).step(Options(arguments).get<std::size_t>("iterations"));
  return {};
}

Value settle_layout(const Value& arguments) {
  return described(layout_of(arguments).settle(stopping_of<SettleOptions>(arguments)));
}

Value pin_node(const Value& arguments) {
  const Options given(arguments);
  std::vector<float> position;
  given.read("position", position);
  layout_of(arguments).pin(given.get<std::size_t>("node"), position);
  return {};
}

Value unpin_node(const Value& arguments) {
  layout_of(arguments).unpin(Options(arguments).get<std::size_t>("node"));
  return {};
}

Value time_layouts(const Value& arguments) {
  CalibrationOptions options{.on_progress = [](std::size_t nodes) { notify(nodes); }};
  Options(arguments).read("sizes", options.sizes).read("dimensions", options.dimensions);
  const LayoutCalibration found = calibrate_layout(context(), options);
  Value sizes = Value::array();
  for (const auto& [nodes, exact_ms, grid_ms] : found.sizes)
    sizes.push_back({{"nodes", nodes}, {"exactMs", exact_ms}, {"gridMs", grid_ms}});
  return {{"sizes", sizes},
          {"exactPairsPerSecond", found.exact_pairs_per_second},
          {"seconds", found.seconds},
          {"exactMaxNodes", found.exact_max_nodes}};
}

}  // namespace

Methods graph_methods() {
  return {{"graph", new_graph},
          {"degrees", find_degrees},
          {"components", find_components},
          {"pagerank", find_pagerank},
          {"hits", find_hits},
          {"eigenvectorCentrality", find_eigenvector},
          {"katzCentrality", find_katz},
          {"layout", new_layout},
          {"step", step_layout},
          {"settle", settle_layout},
          {"positions", [](const Value& of) { return host::attach(layout_of(of).positions()); }},
          {"pin", pin_node},
          {"unpin", unpin_node},
          {"calibrateLayout", time_layouts}};
}

}  // namespace gpuassay::bindings
