#include "gpuassay/layout.hpp"

#include <cmath>

#include "gpuassay/error.hpp"
#include "graph/layout/simulation.hpp"
#include "graph/store.hpp"

namespace gpuassay {
namespace graph {
namespace {

constexpr float max_coordinate = 1e12F;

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
  require_option(options.cooling_iterations >= 1 && options.cooling_iterations <= 10'000'000,
                 "the cooling must take from 1 to 10^7 iterations");
  require_option(options.start.empty() || options.start.size() == nodes * options.dimensions,
                 "start needs the coordinates of every node");
  require_option(
      std::ranges::none_of(options.start, [](float x) { return std::abs(x) > max_coordinate; }),
      "a coordinate is beyond ±1e12");
}

}  // namespace

void require_possible(const Graph& graph, const LayoutOptions& options) {
  require_valid(options, graph.nodes());
  graph.store().require_no_negative_weight();
  // The largest array has up to 64 bytes per node, and the grid's walk has room for nine levels.
  const Limits& limits = graph.context().adapter().limits;
  const std::uint64_t max_nodes =
      std::min({limits.storage_binding_bytes, limits.buffer_bytes, std::uint64_t{1} << 31}) / 32 /
      (options.dimensions - 1);
  if (graph.nodes() > max_nodes)
    throw Error(ErrorCode::too_large, "the graph has " + std::to_string(graph.nodes()) +
                                          " nodes, but this device can lay out at most " +
                                          std::to_string(max_nodes));
}

}  // namespace graph

Layout::Layout(const Graph& graph, const LayoutOptions& options) {
  graph::require_possible(graph, options);
  simulation_ = std::make_unique<graph::Simulation>(graph, options);
}

Layout::Layout(Layout&&) noexcept = default;
Layout& Layout::operator=(Layout&&) noexcept = default;
Layout::~Layout() = default;

void Layout::step(std::size_t iterations) {
  for (std::size_t i = 0; i < iterations; ++i) simulation().advance();
}

LayoutState Layout::settle(const SettleOptions& options) {
  const std::optional<std::size_t>& warm = simulation().warm_iterations;
  LayoutState state{simulation().iterations, 0, warm == 0U};
  // Nodes also move little just after the speed has been cut, so the movement must stay low for
  // several iterations in a row.
  int calm_iterations = 0;
  for (std::size_t done = 0; done < options.max_iterations && !state.settled;) {
    const auto count = std::min<std::size_t>({simulation().bodies.size() > 1 << 16 ? 2U : 8U,
                                              options.max_iterations - done, warm.value_or(8)});
    step(count);
    done += count;
    const double movement = simulation().movement();
    calm_iterations = movement < options.tolerance ? calm_iterations + static_cast<int>(count) : 0;
    state = {simulation().iterations, movement, calm_iterations >= 32 || warm == 0U};
    if (options.on_progress) options.on_progress(state);
  }
  return state;
}

std::vector<float> Layout::positions() const {
  std::vector<float> all;
  for (const graph::Vec4& body : simulation().context.download(simulation().bodies))
    std::copy_n(body.begin(), simulation().dimensions, std::back_inserter(all));
  return all;
}

void Layout::pin(std::size_t node, std::span<const float> position) {
  graph::require_option(position.empty() || position.size() == simulation().dimensions,
                        "a position needs a coordinate for each dimension");
  graph::require_option(
      std::ranges::all_of(position, [](float x) { return std::abs(x) <= graph::max_coordinate; }),
      "a coordinate is not within ±1e12");
  const std::array<std::uint32_t, 1> held{1};
  simulation().write(simulation().pinned.slice(node, 1).bytes(), std::as_bytes(std::span(held)));
  simulation().write(simulation().bodies.slice(node, 1).bytes().slice(0, position.size_bytes()),
                     std::as_bytes(position));
  simulation().reheat();
}

void Layout::unpin(std::size_t node) {
  simulation().write(simulation().pinned.slice(node, 1).bytes(), std::array<std::byte, 4>{});
  simulation().reheat();
}

Repulsion Layout::repulsion() const { return simulation().method; }

}  // namespace gpuassay
