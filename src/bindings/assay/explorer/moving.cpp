// The Graph view's layout, which the page advances frame by frame.
#include "bindings/assay/explorer/explored.hpp"
#include "gpu/web/handles.hpp"
#include "graph/layout/simulation.hpp"

namespace gpuassay::bindings {
namespace {

/// Reading how far the nodes move takes two waits, which most frames cannot spare.
constexpr std::size_t iterations_between_checks = 64;
/// A layout that never settles must not drain a battery.
constexpr std::size_t max_iterations_unattended = 4000;

/// What has happened since the layout was last started, resumed or disturbed.
struct Run {
  std::size_t iterations = 0;
  int calm_checks = 0;
};

Run& current_run() {
  static Run run;
  return run;
}

Value start_layout(const Value& arguments) {
  Explored& open = explored();
  const auto method = Options(arguments).get<std::string>("method");
  LayoutOptions options{.linlog = method == "linlog"};
  if (method == "fruchterman-reingold") options.algorithm = LayoutAlgorithm::fruchterman_reingold;
  report_work("preparing the layout");
  open.layout.reset();
  const graph::Simulation& simulation = open.layout.emplace(open.graph, options).simulation();
  current_run() = {};

  Value ranges = Value::object();
  const auto offer = [&](const char* name, const detail::Bytes& bytes) {
    if (bytes.size > 0) ranges[name] = {gpu::web::buffer_handle(bytes), bytes.offset, bytes.size};
  };
  offer("bodies", simulation.bodies.bytes());
  offer("pinned", simulation.pinned.bytes());
  offer("rows", open.arcs().rows.bytes());
  offer("columns", open.arcs().csr.column_indices.bytes());
  offer("styles", open.device_styles.bytes());
  offer("order", open.device_order.bytes());
  return {{"ranges", ranges}, {"arcs", open.arcs().entries()}};
}

Value step_layout(const Value& arguments) {
  Run& run = current_run();
  const graph::Simulation& simulation = explored_layout().simulation();
  const std::size_t until_check =
      iterations_between_checks - run.iterations % iterations_between_checks;
  const std::size_t count = std::min({Options(arguments).get<std::size_t>("iterations"),
                                      until_check, simulation.warm_iterations.value_or(SIZE_MAX)});
  explored_layout().step(count);
  run.iterations += count;
  if (count == until_check) {
    const bool is_calm = simulation.movement() < SettleOptions{}.tolerance;
    run.calm_checks = is_calm ? run.calm_checks + 1 : 0;
  }
  const char* state = run.iterations < max_iterations_unattended ? "running" : "tired";
  // Nodes also move little just after the speed has been cut, so one calm check is not enough.
  if (run.calm_checks >= 2 || simulation.warm_iterations == 0U) state = "settled";
  return {{"iterations", count}, {"state", state}};
}

Value wake_layout(const Value& /*arguments*/) {
  current_run() = {};
  explored_layout().simulation().reheat();
  return {};
}

Value pin_node(const Value& arguments) {
  std::vector<float> position;
  Options(arguments).read("position", position);
  explored_layout().pin(Options(arguments).get<std::size_t>("node"), position);
  return {};
}

Value unpin_node(const Value& arguments) {
  explored_layout().unpin(Options(arguments).get<std::size_t>("node"));
  return {};
}

}  // namespace

Methods moving_methods() {
  return {{"startLayout", start_layout},
          {"stepLayout", step_layout},
          {"wakeLayout", wake_layout},
          {"pinNode", pin_node},
          {"unpinNode", unpin_node}};
}

}  // namespace gpuassay::bindings
