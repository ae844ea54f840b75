#include <algorithm>
#include <chrono>
#include <random>

#include "gpuassay/error.hpp"
#include "graph/layout/field.hpp"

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

double milliseconds_an_iteration(const Context& context, Layout& layout) {
  const auto timed = [&](std::size_t iterations) {
    const auto start = Clock::now();
    layout.step(iterations);
    context.wait();
    return Milliseconds(Clock::now() - start).count() / static_cast<double>(iterations);
  };
  timed(1);
  double best = timed(1);
  for (int run = 0; run < 3 && best < 100; ++run)
    best = std::min(best, timed(static_cast<std::size_t>(std::clamp(30 / best, 1.0, 256.0))));
  return best;
}

/// At the positions that the timed iterations reached, for nodes from all over the list.
void require_right_repulsion(const Context& context, const Layout& layout, unsigned dimensions) {
  const std::vector<float> positions = layout.positions();
  std::vector<Vec4> bodies(positions.size() / dimensions, {0, 0, 0, 1});
  for (std::size_t i = 0; i < positions.size(); ++i)
    bodies[i / dimensions][i % dimensions] = positions[i];
  const Field field(context, context.upload(bodies), dimensions, layout.repulsion());
  Batch batch(context);
  field.record(batch);
  batch.submit();
  const std::vector<Vec4> all = context.download(field.values());
  std::vector<Vec4> found;
  std::vector<Vec4> exact;
  for (std::size_t node = 0; node < bodies.size(); node += bodies.size() / 128 + 1) {
    found.push_back(all[node]);
    std::ranges::transform(host_field(bodies, node), exact.emplace_back().begin(),
                           [](double part) { return static_cast<float>(part); });
  }
  if (!field_errors(found, exact).acceptable())
    throw Error(
        ErrorCode::device_incorrect,
        "the repulsion among " + std::to_string(bodies.size()) + " nodes differs from the host's");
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
    const Graph graph(context, random_edges(nodes));
    const auto timed = [&](Repulsion method) {
      if (options.on_progress) options.on_progress(nodes);
      Layout layout(graph, {.dimensions = options.dimensions, .repulsion = method});
      const double milliseconds = milliseconds_an_iteration(context, layout);
      require_right_repulsion(context, layout, options.dimensions);
      return milliseconds;
    };
    const LayoutCalibration::Size size{nodes, timed(Repulsion::exact), timed(Repulsion::grid)};
    found.sizes.push_back(size);
    found.exact_pairs_per_second = static_cast<double>(nodes * nodes) / size.exact_ms * 1e3;
    // 4 ms leaves most of a frame to an application that draws the layout as it goes.
    if (size.exact_ms <= std::min(4.0, size.grid_ms)) found.exact_max_nodes = std::bit_floor(nodes);
  }
  found.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return found;
}

}  // namespace gpuassay
