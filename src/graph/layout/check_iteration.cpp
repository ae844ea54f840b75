// Checks one iteration against the host, using the same simulation that calibration has timed.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gpuassay/error.hpp"
#include "graph/layout/simulation.hpp"

namespace gpuassay::graph {
namespace {

using Vector = std::array<double, 3>;

constexpr double f32_step = 0x1p-23;
constexpr std::size_t checked_nodes = 128;

double length_of(const Vector& v) { return std::hypot(v[0], v[1], v[2]); }

Vector position_of(const Vec4& body) { return {body[0], body[1], body[2]}; }

/// Returns the distinct neighbours of every `stride`th node.
std::vector<std::vector<std::uint32_t>> neighbours_of(const EdgeList& edges, std::size_t stride) {
  std::vector<std::vector<std::uint32_t>> lists((edges.nodes - 1) / stride + 1);
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    const std::uint32_t a = edges.sources[i];
    const std::uint32_t b = edges.targets[i];
    if (a % stride == 0) lists[a / stride].push_back(b);
    if (b % stride == 0) lists[b / stride].push_back(a);
  }
  for (std::vector<std::uint32_t>& list : lists) {
    std::ranges::sort(list);
    list.erase(std::ranges::unique(list).begin(), list.end());
  }
  return lists;
}

/// The repulsion on a node, worked out from the total force that the device computed.
struct ImpliedRepulsion {
  Vec4 value{};
  /// A bound on the error that rounding in the other forces can have added to `value`.
  double rounding = 0;
};

/// Subtracts the attraction and gravity that the host computes from the device's `force`.
ImpliedRepulsion implied_repulsion(std::span<const Vec4> bodies, std::size_t node,
                                   const std::vector<std::uint32_t>& neighbours, const Vec4& force,
                                   double scaling, double gravity) {
  const Vector place = position_of(bodies[node]);
  const auto mass =
      static_cast<double>(neighbours.size() + 1 + std::ranges::count(neighbours, node));
  Vector rest = position_of(force);
  double sizes = length_of(rest) + mass * gravity;
  for (const std::uint32_t neighbour : neighbours) {
    Vector pull = position_of(bodies[neighbour]);
    for (std::size_t axis = 0; axis < 3; ++axis) rest[axis] -= pull[axis] -= place[axis];
    sizes += length_of(pull);
  }
  // Each neighbour adds two roundings, and gravity and the total add fewer than 32.
  ImpliedRepulsion implied{.rounding = (2 * mass + 32) * f32_step * sizes / mass / scaling};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double down = -place[axis] / std::max(length_of(place), 1e-15);
    implied.value[axis] = static_cast<float>((rest[axis] / mass - gravity * down) / scaling);
  }
  return implied;
}

/// Whether a node moved as far as its force and the speed say. WGSL allows the square root and the
/// division fewer than 16 roundings together, and the new position is rounded once more.
bool moved_by_its_force(const Vec4& before, const Vec4& after, const Vec4& force, double speed) {
  const double factor = speed / (1 + std::sqrt(speed * force[3]));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double step = force[axis] * factor;
    const double bound = f32_step * (std::abs(before[axis]) + 17 * std::abs(step));
    if (!(std::abs(after[axis] - (before[axis] + step)) <= bound)) return false;
  }
  return true;
}

}  // namespace

void check_next_iteration(Simulation& simulation, const EdgeList& edges,
                          const LayoutOptions& options) {
  const Context& context = simulation.context;
  const std::vector<Vec4> before = context.download(simulation.bodies);
  simulation.advance();
  const std::vector<Vec4> after = context.download(simulation.bodies);
  const std::vector<Vec4> forces = context.download(simulation.forces);
  const std::vector<Vec4> speed = context.download(simulation.speed);
  const auto require = [&](bool holds, std::string_view problem) {
    if (holds) return;
    throw Error(ErrorCode::device_incorrect,
                fmt::format("in a layout of {} nodes, {}", edges.nodes, problem));
  };
  require(speed[1][0] == static_cast<float>(simulation.iterations),
          fmt::format("the device ran {} of {} iterations", speed[1][0], simulation.iterations));

  constexpr std::string_view wrong_force = "the force on a node differs from the host's";
  const std::size_t stride = edges.nodes / checked_nodes + 1;
  const auto neighbours = neighbours_of(edges, stride);
  std::vector<Vec4> found;
  std::vector<Vec4> exact;
  for (std::size_t node = 0; node < edges.nodes; node += stride) {
    const ImpliedRepulsion implied = implied_repulsion(
        before, node, neighbours[node / stride], forces[node], options.scaling, simulation.gravity);
    const std::array<double, 4> field = host_field(before, node);
    found.push_back(implied.value);
    std::ranges::transform(field, exact.emplace_back().begin(),
                           [](double part) { return static_cast<float>(part); });
    for (std::size_t axis = 0; axis < 3 && simulation.method == Repulsion::exact; ++axis) {
      require(std::abs(implied.value[axis] - field[axis]) <=
                  exact_field_roundings(edges.nodes) * f32_step * field[3] + implied.rounding,
              wrong_force);
    }
    require(moved_by_its_force(before[node], after[node], forces[node], speed[0][0]),
            "the move of a node differs from the host's");
  }
  require(field_errors(found, exact).acceptable(), wrong_force);
}

}  // namespace gpuassay::graph
