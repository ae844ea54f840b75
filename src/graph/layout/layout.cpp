#include "gpuassay/layout.hpp"

#include <cmath>
#include <random>

#include "gpuassay/error.hpp"
#include "graph/layout/field.hpp"
#include "graph/layout/forces.wgsl.hpp"
#include "graph/store.hpp"
#include "primitives/call.hpp"
#include "primitives/engine.hpp"

namespace gpuassay {
namespace graph {
namespace {

constexpr float farthest = 1e12F;

void require_option(bool holds, const std::string& message) {
  if (!holds) throw Error(ErrorCode::invalid_argument, "Layout: " + message);
}

void require_valid(const LayoutOptions& options, std::size_t nodes) {
  require_option(options.dimensions == 2 || options.dimensions == 3,
                 "there must be 2 or 3 dimensions");
  for (const double value :
       {options.scaling, options.gravity.value_or(1), options.jitter_tolerance})
    require_option(value >= 0 && value <= 1e9,
                   "scaling, gravity and jitter_tolerance must be from 0 to 1e9");
  require_option(options.start.empty() || options.start.size() == nodes * options.dimensions,
                 "start needs the coordinates of every node");
  require_option(
      std::ranges::none_of(options.start, [](float x) { return std::abs(x) > farthest; }),
      "a coordinate is beyond ±1e12");
}

/// Nodes with no given position fall among those that have one.
std::vector<Vec4> starting_bodies(const LayoutOptions& options, std::size_t nodes) {
  const float side =
      options.compat == LayoutCompat::networkx ? 1 : 20 * std::sqrt(static_cast<float>(nodes));
  std::mt19937 random(options.seed);
  std::vector<Vec4> bodies(nodes);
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

class Simulation {
 public:
  Simulation(const Graph& graph, const LayoutOptions& options)
      : context(graph.context()),
        dimensions(options.dimensions),
        method(method_for(options, graph.nodes())),
        bodies(context.upload(starting_bodies(options, graph.nodes()))),
        pinned(context.allocate<std::uint32_t>(graph.nodes())),
        field_(context, bodies, dimensions, method),
        steps_(context.allocate<Vec4>(1)),
        gravity_(gravity_for(options, graph)) {
    if (graph.nodes() == 0) return;
    const Adjacency& arcs = graph.store().adjacency(Arcs::both);
    each(context, step("masses"), bodies.size(),
         {writes("bodies", bodies), reads("offsets", arcs.csr.row_offsets)});
    each(context, step("self_loops"), arcs.entries(),
         {writes("bodies", bodies), reads("rows", arcs.rows),
          reads("columns", arcs.csr.column_indices)});
    Batch batch(context);
    field_.record(batch);
    record_moves(batch, options,
                 record_attraction(batch, arcs, options.linlog, graph.store().scale));
    iteration_ = batch.recording().commands;
  }

  void advance() {
    const gpu::Device& device = context.engine().device();
    // A watchdog times a whole submit, so long work goes in several.
    const bool is_long = method == Repulsion::exact && bodies.size() > 1 << 16;
    if (!is_long) device.submit(iteration_);
    for (std::size_t i = 0; is_long && i < iteration_.size(); ++i) device.submit({iteration_[i]});
    // Work must not pile up without bound.
    if (++iterations % 16 == 0) device.wait();
  }

  double movement() const {
    const double step = context.download(steps_).front()[0];
    return step == 0 ? 0 : step / std::sqrt(context.download(field_.spread()).front()[0]);
  }

  void write(const gpu::Bytes& to, std::span<const std::byte> from) const {
    context.engine().device().write(to, from);
  }

  const Context context;
  const unsigned dimensions;
  const Repulsion method;
  const Vectors bodies;
  const Words pinned;
  std::size_t iterations = 0;

 private:
  Step step(const std::string& kernel) const {
    return layout_step(wgsl::forces, kernel, dimensions);
  }

  /// A thread works out each arc's pull. They become the weights of a matrix whose product with a
  /// single 1 sums them for each node, evenly spread and always in the same order.
  std::vector<Argument> record_attraction(Batch& batch, const Adjacency& arcs, bool linlog,
                                          double scale) const {
    std::vector<Argument> arguments{reads("bodies", bodies),
                                    reads("rows", arcs.rows),
                                    reads("columns", arcs.csr.column_indices),
                                    reads("weights", arcs.csr.weights.value_or(Floats())),
                                    flag("weighted", arcs.csr.weights.has_value()),
                                    flag("linlog", linlog),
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
      sums.push_back(reads(
          "pulls" + std::to_string(sums.size()),
          spmv(batch, SparseMatrix(context, {1, arcs.csr.row_offsets, zeros, weights}), one)));
    return sums;
  }

  void record_moves(Batch& batch, const LayoutOptions& options,
                    std::vector<Argument> attraction) const;

  Field field_;
  Vectors steps_;
  double gravity_;
  gpu::Commands iteration_;
};

void Simulation::record_moves(Batch& batch, const LayoutOptions& options,
                              std::vector<Argument> attraction) const {
  const std::size_t nodes = bodies.size();
  const Vectors forces = context.allocate<Vec4>(nodes);
  const Vectors totals = context.allocate<Vec4>(1);
  const Vectors state = context.upload(std::array<Vec4, 1>{{{1, 1, 1, 1}}});
  const Argument networkx = flag("networkx", options.compat == LayoutCompat::networkx);
  attraction.insert(attraction.end(),
                    {writes("forces", forces), reads("bodies", bodies),
                     writes("field", field_.values()), reads("centre", field_.centre()), networkx,
                     flag("distributed", options.distributed_attraction),
                     flag("strong_gravity", options.strong_gravity),
                     real("scaling", options.scaling), real("gravity", gravity_)});
  each(batch, step("forces"), nodes, attraction);
  sum_each(batch, step("swing"), nodes, {reads("pinned", pinned), reads("field", field_.values())},
           totals);
  each(batch, step("speed"), 1,
       {writes("state", state), reads("totals", totals), networkx,
        real("nodes", static_cast<double>(nodes)),
        real("jitter_tolerance", options.jitter_tolerance)});
  sum_each(batch, step("advance"), nodes,
           {writes("bodies", bodies), reads("forces", forces), reads("pinned", pinned),
            reads("state", state)},
           steps_);
}

}  // namespace graph

Layout::Layout(const Graph& graph, const LayoutOptions& options) {
  graph::require_valid(options, graph.nodes());
  graph.store().require_no_negative_weight();
  // The largest array has up to 64 bytes a node, and the grid's walk has room for nine levels.
  const Limits& limits = graph.context().adapter().limits;
  const std::uint64_t most =
      std::min({limits.storage_binding_bytes, limits.buffer_bytes, std::uint64_t{1} << 31}) / 32 /
      (options.dimensions - 1);
  if (graph.nodes() > most)
    throw Error(ErrorCode::too_large, "the graph has " + std::to_string(graph.nodes()) +
                                          " nodes, and this device can lay out " +
                                          std::to_string(most));
  simulation_ = std::make_unique<graph::Simulation>(graph, options);
}

Layout::Layout(Layout&&) noexcept = default;
Layout& Layout::operator=(Layout&&) noexcept = default;
Layout::~Layout() = default;

void Layout::step(std::size_t iterations) {
  for (std::size_t i = 0; i < iterations; ++i) simulation_->advance();
}

LayoutState Layout::settle(const SettleOptions& options) {
  LayoutState state{simulation_->iterations};
  // A step is also short where the speed has just been cut, so one look is not enough.
  int calm = 0;
  for (std::size_t done = 0; done < options.max_iterations && !state.settled;) {
    const std::size_t count = std::min<std::size_t>(simulation_->bodies.size() > 1 << 16 ? 2 : 8,
                                                    options.max_iterations - done);
    step(count);
    done += count;
    const double movement = simulation_->movement();
    calm = movement < options.tolerance ? calm + static_cast<int>(count) : 0;
    state = {simulation_->iterations, movement, calm >= 32};
    if (options.on_progress) options.on_progress(state);
  }
  return state;
}

std::vector<float> Layout::positions() const {
  std::vector<float> all;
  for (const graph::Vec4& body : simulation_->context.download(simulation_->bodies))
    all.insert(all.end(), body.begin(), body.begin() + simulation_->dimensions);
  return all;
}

void Layout::pin(std::size_t node, std::span<const float> position) {
  graph::require_option(position.empty() || position.size() == simulation_->dimensions,
                        "a position needs a coordinate for each dimension");
  graph::require_option(
      std::ranges::all_of(position, [](float x) { return std::abs(x) <= graph::farthest; }),
      "a coordinate is not within ±1e12");
  const std::array<std::uint32_t, 1> held{1};
  simulation_->write(simulation_->pinned.slice(node, 1).bytes(), std::as_bytes(std::span(held)));
  simulation_->write(simulation_->bodies.slice(node, 1).bytes().slice(0, position.size_bytes()),
                     std::as_bytes(position));
}

void Layout::unpin(std::size_t node) {
  simulation_->write(simulation_->pinned.slice(node, 1).bytes(), std::array<std::byte, 4>{});
}

Repulsion Layout::repulsion() const { return simulation_->method; }

}  // namespace gpuassay
