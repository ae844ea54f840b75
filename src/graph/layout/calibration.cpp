#include <algorithm>
#include <chrono>
#include <random>

#include "gpuassay/error.hpp"
#include "graph/layout/simulation.hpp"

namespace gpuassay {
namespace {

using namespace graph;
using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

EdgeList random_edges(std::size_t nodes) {
  std::mt19937 random(1);
  EdgeList edges{.nodes = nodes, .undirected = true};
  for (std::vector<std::uint32_t>* ends : {&edges.sources, &edges.targets}) {
    ends->resize(10 * nodes);
    std::ranges::generate(*ends, [&] { return gpu::word(random() % nodes); });
  }
  return edges;
}

double milliseconds_per_iteration(Simulation& simulation) {
  const auto timed = [&](std::size_t iterations) {
    const auto start = Clock::now();
    for (std::size_t i = 0; i < iterations; ++i) simulation.advance();
    simulation.context.wait();
    return Milliseconds(Clock::now() - start).count() / static_cast<double>(iterations);
  };
  timed(1);
  double best = timed(1);
  for (int run = 0; run < 3 && best < 100; ++run)
    best = std::min(best, timed(static_cast<std::size_t>(std::clamp(30 / best, 1.0, 256.0))));
  return best;
}

}  // namespace

LayoutCalibration calibrate_layout(const Context& context, const CalibrationOptions& options) {
  const auto start = Clock::now();
  std::vector<std::size_t> sizes = options.sizes;
  std::ranges::sort(sizes);
  if (sizes.empty() || sizes.front() < 2 || sizes.back() > 1 << 20)
    throw Error(ErrorCode::invalid_argument, "calibration needs sizes from 2 to 1048576");
  LayoutCalibration found{.exact_max_nodes = std::bit_floor(sizes.front() - 1)};
  for (const std::size_t nodes : sizes) {
    const EdgeList edges = random_edges(nodes);
    const Graph graph(context, edges);
    const auto timed = [&](Repulsion method) {
      if (options.on_progress) options.on_progress(nodes);
      const LayoutOptions layout{.dimensions = options.dimensions, .repulsion = method};
      require_possible(graph, layout);
      Simulation simulation(graph, layout);
      const double milliseconds = milliseconds_per_iteration(simulation);
      check_next_iteration(simulation, edges, layout);
      return milliseconds;
    };
    const LayoutCalibration::Size size{nodes, timed(Repulsion::exact), timed(Repulsion::grid)};
    found.sizes.push_back(size);
    found.exact_pairs_per_second =
        static_cast<double>(std::uint64_t{nodes} * nodes) / size.exact_ms * 1e3;
    // 4 ms leaves most of a frame to an application that draws the layout as it goes.
    if (size.exact_ms <= std::min(4.0, size.grid_ms)) found.exact_max_nodes = std::bit_floor(nodes);
  }
  found.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return found;
}

}  // namespace gpuassay
