// The layout of a graph, and its calibration.
#include "bindings/compute/graphs.hpp"

namespace gpuassay::bindings {
namespace {

Value described(const LayoutState& state) {
  return {
      {"iterations", state.iterations}, {"movement", state.movement}, {"settled", state.settled}};
}

Value new_layout(const Value& arguments) {
  LayoutOptions options;
  Options(arguments)
      .read("algorithm", options.algorithm, {"forceatlas2", "fruchtermanReingold"})
      .read("coolingIterations", options.cooling_iterations)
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
  SettleOptions options{.on_progress = [](const auto& so_far) { notify(described(so_far)); }};
  read_limits(arguments, options);
  return described(layout_of(arguments).settle(options));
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

Methods layout_methods() {
  return {{"layout", new_layout},
          {"step", step_layout},
          {"settle", settle_layout},
          {"positions", [](const Value& of) { return host::attach(layout_of(of).positions()); }},
          {"pin", pin_node},
          {"unpin", unpin_node},
          {"calibrateLayout", time_layouts}};
}

}  // namespace gpuassay::bindings
