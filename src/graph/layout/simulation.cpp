#include "graph/layout/simulation.hpp"

#include <cmath>
#include <random>

#include "graph/layout/forces.wgsl.hpp"
#include "graph/store.hpp"
#include "primitives/call.hpp"
#include "primitives/engine.hpp"

namespace gpuassay::graph {
namespace {

bool has_springs(const LayoutOptions& options) {
  return options.algorithm == LayoutAlgorithm::fruchterman_reingold;
}

/// A node with no given position starts at random within the bounds of the given positions.
std::vector<Vec4> starting_bodies(const LayoutOptions& options, std::size_t nodes) {
  const float side = options.compat == LayoutCompat::networkx || has_springs(options)
                         ? 1
                         : 20 * std::sqrt(static_cast<float>(nodes));
  std::mt19937 random(options.seed);
  std::vector<Vec4> bodies(nodes, {0, 0, 0, 1});
  for (std::size_t axis = 0; axis < options.dimensions; ++axis) {
    float low = NAN;
    float high = NAN;
    for (std::size_t at = axis; at < options.start.size(); at += options.dimensions) {
      low = std::fmin(low, options.start[at]);
      high = std::fmax(high, options.start[at]);
    }
    const float middle = std::isnan(low) ? 0 : (low + high) / 2;
    const float width = high > low ? high - low : side;
    for (std::size_t node = 0; node < nodes; ++node) {
      const float given =
          options.start.empty() ? NAN : options.start[node * options.dimensions + axis];
      const float drawn = middle + (static_cast<float>(random() >> 8) * 0x1p-24F - 0.5F) * width;
      bodies[node][axis] = std::isnan(given) ? drawn : given;
    }
  }
  return bodies;
}

double gravity_for(const LayoutOptions& options, const Graph& graph) {
  // With no gravity, nothing would stop components from drifting apart.
  if (has_springs(options) && !options.gravity) return is_connected(graph) ? 0 : 1;
  const bool scales =
      options.compat == LayoutCompat::paper && !options.strong_gravity && !options.linlog;
  const auto mass = static_cast<double>(graph.nodes() + 2 * graph.edges());
  return options.gravity.value_or(scales ? std::max(1.0, std::sqrt(mass) / 6) : 1);
}

Repulsion method_for(const LayoutOptions& options, std::size_t nodes) {
  if (options.repulsion != Repulsion::automatic) return options.repulsion;
  return nodes <= options.exact_max_nodes ? Repulsion::exact : Repulsion::grid;
}

}  // namespace

Simulation::Simulation(const Graph& graph, const LayoutOptions& options)
    : context(graph.context()),
      dimensions(options.dimensions),
      method(method_for(options, graph.nodes())),
      bodies(context.upload(starting_bodies(options, graph.nodes()))),
      pinned(context.allocate<std::uint32_t>(graph.nodes())),
      gravity(gravity_for(options, graph)),
      forces(context.allocate<Vec4>(graph.nodes())),
      speed(context.upload(std::array<Vec4, 2>{{{1, 1, 1, 1}, {}}})),
      field_(context, bodies, dimensions, method),
      steps_(context.allocate<Vec4>(1)),
      cooling_iterations_(options.cooling_iterations) {
  if (graph.nodes() == 0) return;
  const Adjacency& arcs = graph.store().adjacency(Arcs::both);
  Batch batch(context);
  field_.record(batch);
  const std::vector<Argument> attraction =
      record_attraction(batch, arcs, options, graph.store().scale);
  if (has_springs(options)) {
    record_spring_moves(batch, options, attraction);
  } else {
    each(context, step("masses"), bodies.size(),
         {writes("bodies", bodies), reads("offsets", arcs.csr.row_offsets)});
    each(context, step("self_loops"), arcs.entries(),
         {writes("bodies", bodies), reads("rows", arcs.rows),
          reads("columns", arcs.csr.column_indices)});
    record_moves(batch, options, attraction);
  }
  iteration_ = batch.recording().commands;
}

void Simulation::advance() {
  const gpu::Device& device = context.engine().device();
  // The driver's watchdog times a whole submit, so a long iteration is split into several
  // submits.
  const bool is_long = method == Repulsion::exact && bodies.size() > 1 << 16;
  if (!is_long) device.submit(iteration_);
  for (std::size_t i = 0; is_long && i < iteration_.size(); ++i) device.submit({iteration_[i]});
  if (warm_iterations && *warm_iterations > 0) --*warm_iterations;
  // Work must not pile up without bound.
  if (++iterations % 16 == 0) device.wait();
}

void Simulation::reheat() {
  if (warm_iterations) warm_for(std::max(*warm_iterations, (cooling_iterations_ + 9) / 10));
}

void Simulation::warm_for(std::size_t count) {
  warm_iterations = count;
  const std::array left{static_cast<float>(count)};
  write(speed.bytes().slice(0, sizeof(left)), std::as_bytes(std::span(left)));
}

double Simulation::movement() const {
  const double step = context.download(steps_).front()[0];
  return step == 0 ? 0 : step / std::sqrt(context.download(field_.spread()).front()[0]);
}

void Simulation::write(const gpu::Bytes& to, std::span<const std::byte> from) const {
  context.engine().device().write(to, from);
}

Step Simulation::step(const std::string& kernel) const {
  return layout_step(wgsl::forces, kernel, dimensions);
}

// A thread works out each arc's pull. The pulls become the weights of a one-column matrix, and
// multiplying that matrix by the vector [1] sums the pulls of each node. The sparse product spreads
// the work evenly, and always sums in the same order.
std::vector<Argument> Simulation::record_attraction(Batch& batch, const Adjacency& arcs,
                                                    const LayoutOptions& options,
                                                    double scale) const {
  std::vector<Argument> arguments{reads("bodies", bodies),
                                  reads("rows", arcs.rows),
                                  reads("columns", arcs.csr.column_indices),
                                  reads("weights", arcs.csr.weights.value_or(Floats())),
                                  flag("weighted", arcs.csr.weights.has_value()),
                                  flag("linlog", options.linlog && !has_springs(options)),
                                  flag("springs", has_springs(options)),
                                  real("unscale", 1 / scale)};
  std::vector<Floats> pulls;
  for (unsigned axis = 0; axis < dimensions; ++axis)
    arguments.push_back(writes("pulls" + std::to_string(axis),
                               pulls.emplace_back(context.allocate<float>(arcs.entries()))));
  each(batch, step("pulls"), arcs.entries(), arguments);
  const Words zeros = context.allocate<std::uint32_t>(arcs.entries());
  const Floats one = context.upload(std::array{1.0F});
  std::vector<Argument> sums;
  for (const Floats& weights : pulls)
    sums.push_back(
        reads("pulls" + std::to_string(sums.size()),
              spmv(batch, SparseMatrix(context, {1, arcs.csr.row_offsets, zeros, weights}), one)));
  return sums;
}

void Simulation::record_moves(Batch& batch, const LayoutOptions& options,
                              std::vector<Argument> attraction) const {
  const std::size_t nodes = bodies.size();
  const Vectors totals = context.allocate<Vec4>(1);
  const Argument networkx = flag("networkx", options.compat == LayoutCompat::networkx);
  attraction.insert(attraction.end(),
                    {writes("forces", forces), reads("bodies", bodies),
                     writes("field", field_.values()), reads("centre", field_.centre()), networkx,
                     flag("distributed", options.distributed_attraction),
                     flag("strong_gravity", options.strong_gravity),
                     real("scaling", options.scaling), real("gravity", gravity)});
  each(batch, step("forces"), nodes, attraction);
  sum_each(batch, step("swing"), nodes, {reads("pinned", pinned), reads("field", field_.values())},
           totals);
  each(batch, step("speed"), 1,
       {writes("state", speed), reads("totals", totals), networkx,
        real("nodes", static_cast<double>(nodes)),
        real("jitter_tolerance", options.jitter_tolerance)});
  sum_each(batch, step("advance"), nodes,
           {writes("bodies", bodies), reads("forces", forces), reads("pinned", pinned),
            reads("state", speed)},
           steps_);
}

void Simulation::record_spring_moves(Batch& batch, const LayoutOptions& options,
                                     std::vector<Argument> attraction) {
  const std::size_t nodes = bodies.size();
  const std::vector<Vec4> start = starting_bodies(options, nodes);
  double width = 0;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const auto [low, high] =
        std::ranges::minmax(start, {}, [&](const Vec4& at) { return at[axis]; });
    width = std::max<double>(width, high[axis] - low[axis]);
  }
  // The first step is a tenth of the start's width, so nodes that start at one point need a width.
  if (width < 1e-3) width = 1;
  // A start that is wider than the unit square keeps its scale.
  const double spacing = std::max(width, 1.0) / std::sqrt(static_cast<double>(nodes));
  attraction.insert(
      attraction.end(),
      {writes("forces", forces), reads("bodies", bodies), reads("field", field_.values()),
       reads("centre", field_.centre()), real("spacing", spacing), real("gravity", gravity)});
  each(batch, step("spring_forces"), nodes, attraction);
  sum_each(batch, step("spring_advance"), nodes,
           {writes("bodies", bodies), reads("forces", forces), reads("pinned", pinned),
            reads("state", speed),
            real("cooling", width / 10 / static_cast<double>(cooling_iterations_ + 1))},
           steps_);
  each(batch, step("cool"), 1, {writes("state", speed)});
  warm_for(cooling_iterations_);
}

}  // namespace gpuassay::graph
