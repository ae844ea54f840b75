// The graph layout's two methods of repulsion. The nodes lie evenly on rings around one centre, so
// the host works out the force on one node of each ring, and every other node on that ring must
// feel the same force, rotated.
#include <fmt/format.h>

#include <cmath>
#include <complex>
#include <numbers>

#include "base/parallel.hpp"
#include "bench/families.hpp"
#include "bench/workloads/workload.hpp"
#include "graph/layout/field.hpp"

namespace gpuassay::bench {
namespace {

using graph::Vec4;

constexpr std::size_t rings = 127;

using Point = std::complex<double>;

/// The field at `at` of `places` unit masses that lie evenly on a ring, one of them at `first`.
/// With points as complex numbers, the field is the conjugate of the sum of 1 / (at - mass), and
/// that sum has a closed form. `at` is either `first` or off the ring.
Point field_of_ring(Point at, Point first, double places) {
  if (at == first) return std::conj((places - 1) / (2.0 * at));
  const bool outside = std::abs(at) > std::abs(first);
  const Point power = std::pow(outside ? first / at : at / first, places);
  return std::conj(places / at * (outside ? 1.0 : -power) / (1.0 - power));
}

struct Rings {
  /// Neighbours in the list are on different rings, and far apart.
  std::vector<Vec4> bodies;
  std::vector<std::pair<double, double>> turns;
  /// At the first node of each ring: the exact field, and the sum of its terms' lengths.
  std::vector<Point> fields = std::vector<Point>(rings);
  std::vector<double> lengths;

  explicit Rings(std::size_t nodes) {
    const std::size_t places = nodes / rings;
    std::vector<Vec4> first;
    for (std::size_t ring = 0; ring < rings; ++ring) {
      const auto k = static_cast<float>(ring);
      first.push_back({(k + 8) * 8 * std::cos(k * k), (k + 8) * 8 * std::sin(k * k), 0,
                       static_cast<float>(1 + ring % 7)});
    }
    for (std::size_t place = 0; place < places; ++place) {
      const double angle =
          2 * std::numbers::pi * static_cast<double>(place) / static_cast<double>(places);
      turns.emplace_back(std::cos(angle), std::sin(angle));
      for (const Vec4& body : first) bodies.push_back(turned(place, body[0], body[1], body[3]));
    }
    for (std::size_t ring = 0; ring < rings; ++ring) {
      for (const Vec4& other : first) {
        fields[ring] += static_cast<double>(other[3]) *
                        field_of_ring({first[ring][0], first[ring][1]}, {other[0], other[1]},
                                      static_cast<double>(places));
      }
    }
  }

  Vec4 turned(std::size_t place, double x, double y, double last) const {
    const auto [c, s] = turns[place];
    return {static_cast<float>(c * x - s * y), static_cast<float>(s * x + c * y), 0,
            static_cast<float>(last)};
  }

  /// Fills `lengths`. That takes a pass over all nodes for each ring, and only the exact method's
  /// error bound needs it.
  void find_lengths() {
    if (!lengths.empty()) return;
    lengths.resize(rings);
    base::parallel_for(
        rings, [&](std::size_t ring) { lengths[ring] = graph::host_field(bodies, ring)[3]; });
  }

  std::vector<Vec4> exact() const {
    std::vector<Vec4> all(bodies.size());
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i] = turned(i / rings, fields[i % rings].real(), fields[i % rings].imag(), 0);
    return all;
  }
};

void require_exact(const std::vector<Vec4>& found, Rings& points) {
  points.find_lengths();
  const std::vector<Vec4> exact = points.exact();
  // A sum is 2,048 roundings deep at most. Rounding the positions also changes a term, by 2^-23
  // times the radius over the distance. No two nodes are nearer than neighbours on a ring, or than
  // 1/135 of the radius.
  const double roundings =
      2048 + 2 * std::max(135.0, static_cast<double>(found.size()) / rings / 6);
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (std::size_t axis = 0; axis < 2; ++axis)
      require_close(i, found[i][axis], exact[i][axis],
                    roundings * 0x1p-23 * points.lengths[i % rings]);
  }
}

void require_near(const std::vector<Vec4>& found, const Rings& points) {
  const graph::FieldErrors errors = graph::field_errors(found, points.exact());
  if (errors.acceptable()) return;
  throw Error(ErrorCode::device_incorrect,
              fmt::format("the repulsion is off by {:.2g} at the median, and by {:.2g} and {:.2g} "
                          "of its RMS at the 99th percentile and at worst",
                          errors.median, errors.high, errors.greatest));
}

Pass field_pass(Workbench& bench, std::size_t nodes, Repulsion method) {
  const Context context = bench.context();
  const bool exact = method == Repulsion::exact;
  const auto points = bench.shared(
      exact ? "exact rings" : "grid rings", [&] { return std::make_shared<Rings>(nodes); }, nodes);
  nodes = points->bodies.size();
  const graph::Field field(context, context.upload(points->bodies), 2, method);
  return {.commands = recorded(context, [&](Batch& batch) { field.record(batch); }),
          .work = static_cast<double>(exact ? std::uint64_t{nodes} * nodes : nodes),
          .output = field.values().bytes(),
          .verify =
              [=](Verifier& verifier, std::uint64_t /*passes*/) {
                verifier.expect(field.values().bytes(), [=](const Words& words) {
                  if (exact) return require_exact(words_as<Vec4>(words), *points);
                  require_near(words_as<Vec4>(words), *points);
                });
              },
          .tuned = {{"nodes", static_cast<std::int64_t>(nodes)}}};
}

std::function<void(Batch&)> field_rehearsal(Repulsion method) {
  return [=](Batch& batch) {
    graph::Field(batch.context(), batch.context().allocate<Vec4>(rings), 2, method).record(batch);
  };
}

Sizing by_nodes(std::function<std::uint64_t(std::uint64_t)> bytes, std::uint64_t max_size) {
  return {"Nodes, at least 1,024, rounded down to a multiple of 127",
          [](std::uint64_t size) { return size < 1024 ? 0 : size; },
          [=, bytes = std::move(bytes)](std::uint64_t size) {
            return bytes(std::min(size, 2 * max_size));
          }};
}

}  // namespace

std::vector<Definition> layout_workloads() {
  // Calibration assumes that time grows in proportion to bytes, so the exact method's "bytes" stand
  // for pairs of nodes.
  constexpr std::uint64_t max_nodes = 1 << 18;
  const auto pair_bytes = [](std::uint64_t nodes) { return nodes * nodes / 4; };
  const auto node_bytes = [](std::uint64_t nodes) { return nodes * 64; };
  const Workload exact{
      "layout-exact",
      [](const primitives::Tuning&) { return primitives::Shaders{graph::exact_shader(2)}; },
      [=](const Workbench& bench) {
        return pair_bytes(std::min(max_nodes, own_array_bytes(bench) / 512));
      },
      [](Workbench& bench, std::uint64_t bytes) {
        return field_pass(bench, base::host_size(std::llround(std::sqrt(bytes * 4))),
                          Repulsion::exact);
      },
      by_nodes(pair_bytes, max_nodes),
      field_rehearsal(Repulsion::exact)};
  const Workload grid{
      "layout-grid",
      [](const primitives::Tuning&) { return primitives::Shaders{graph::grid_shader(2)}; },
      [=](const Workbench& bench) {
        return std::min(node_bytes(4 * max_nodes), own_array_bytes(bench));
      },
      [](Workbench& bench, std::uint64_t bytes) {
        return field_pass(bench, base::host_size(bytes / 64), Repulsion::grid);
      },
      by_nodes(node_bytes, 4 * max_nodes),
      field_rehearsal(Repulsion::grid)};
  return {
      {.id = exact.id,
       .group = "workloads",
       .unit = "pair/s",
       .summary = "The layout's repulsion between all pairs of nodes, in two dimensions",
       .counted = "Ordered pairs of nodes. Each pair needs one division, so the ceiling is the "
                  "rate of division.",
       .checked = "Every node's repulsion must equal the host's within rounding.",
       .ceiling = {{"f32-div", 2}},
       .kernels = {workload_kernel(exact)}},
      {.id = grid.id,
       .group = "workloads",
       .unit = "node/s",
       .summary = "The layout's repulsion approximated on a grid, including building the grid",
       .counted = "Nodes.",
       .checked =
           "The error against the host's exact repulsion must be within 2% at the median. Relative "
           "to the RMS repulsion, it must be within 10% at the 99th percentile and 100% at worst.",
       .kernels = {workload_kernel(grid)}}};
}

}  // namespace gpuassay::bench
