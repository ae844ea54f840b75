// Graphs: their files, their centralities and their layout.
#include "bindings/compute/objects.hpp"
#include "graph/files/read.hpp"

namespace gpuassay::bindings {
namespace {

/// The one file that came with the call.
struct GivenFile {
  explicit GivenFile(const Value& arguments) : name(Options(arguments).get<std::string>("name")) {
    base::Files::Contents contents;
    contents[name] = host::attached(arguments.at("content"));
    files = base::Files(std::move(contents));
  }

  std::string name;
  base::Files files;
};

Value read_graph_file(const Value& arguments) {
  ReadOptions options;
  Options(arguments)
      .read("undirected", options.undirected)
      .read("unweighted", options.unweighted)
      .read("allowNegativeWeights", options.allow_negative_weights)
      .read("delimiter", options.delimiter)
      .read("decimalMark", options.decimal_mark)
      .read("skip", options.skip)
      .read("noHeader", options.no_header)
      .read("columns", options.columns);
  options.on_progress = [](const ReadProgress& progress) {
    notify({{"share", progress.share.value_or(0)}, {"edges", progress.edges}});
  };
  const GivenFile given(arguments);
  const graph::MatrixFile file = graph::read_matrix(given.files, given.name, options, true);
  Value reply{{"nodes", file.edges.nodes},
              {"sources", host::attach(file.edges.sources)},
              {"targets", host::attach(file.edges.targets)},
              {"weights", host::attach(file.edges.weights)},
              {"undirected", file.edges.undirected},
              {"repeats", file.edges.repeats == Repeats::add ? "add" : "keepLast"},
              {"names", Value::array()},
              {"warnings", Value::array()}};
  for (std::size_t node = 0; node < file.names.size(); ++node)
    reply["names"].push_back(file.names[node]);
  for (const std::string& warning : file.warnings)
    reply["warnings"].push_back(with_properties_named(warning));
  return reply;
}

NodeNames names_of(const Value& arguments) {
  NodeNames names;
  for (const std::string& name : Options(arguments).get<std::vector<std::string>>("names"))
    names.push_back(name);
  return names;
}

Value read_weights_file(const Value& arguments) {
  const GivenFile given(arguments);
  return host::attach(graph::read_personalization(given.files, given.name, names_of(arguments)));
}

Value read_positions_file(const Value& arguments) {
  const GivenFile given(arguments);
  const auto dimensions = Options(arguments).get<unsigned>("dimensions");
  if (dimensions != 2 && dimensions != 3) Options::refuse("dimensions", "2 or 3");
  return host::attach(
      graph::read_positions(given.files, given.name, names_of(arguments), dimensions));
}

Value new_graph(const Value& arguments) {
  const Options given(arguments);
  EdgeList edges{.nodes = given.get<std::size_t>("nodes")};
  given.read("sources", edges.sources)
      .read("targets", edges.targets)
      .read("weights", edges.weights)
      .read("undirected", edges.undirected)
      .read("repeats", edges.repeats, {"keepLast", "add"});
  const Graph made(context(), edges);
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
  return {{"readGraph", read_graph_file},
          {"readPersonalization", read_weights_file},
          {"readPositions", read_positions_file},
          {"graph", new_graph},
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
