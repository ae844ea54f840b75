// Lists every particle's neighbours within a radius, as a fluid or molecular simulation does at
// each step. The particles are sorted into a grid of cells as wide as the radius, so that each
// particle need look only into the 27 cells around it.
#include <gpuassay/gpuassay.hpp>

#include <algorithm>
#include <array>
#include <iostream>
#include <random>

namespace {

using namespace gpuassay;
using Indices = Buffer<std::uint32_t>;

/// The same as the WGSL struct. Coordinates are whole numbers, so that the host's check is exact.
struct Particle {
  std::array<std::int32_t, 3> at;
  std::uint32_t name;
};

constexpr std::int32_t radius = 32;
constexpr std::uint32_t side = 32;  // Cells along each edge of the box.
constexpr std::uint32_t box = side * radius;

constexpr const char* shared_wgsl = R"(
  struct Particle { at: vec3i, name: u32 }
  struct Grid { radius: i32, side: i32 }
  @group(0) @binding(0) var<uniform> grid: Grid;
  @group(0) @binding(1) var<storage, read> particles: array<Particle>;

  fn index_of(cell: vec3i) -> u32 { return u32((cell.z * grid.side + cell.y) * grid.side + cell.x); }
)";

constexpr const char* locate_wgsl = R"(
  @group(0) @binding(2) var<storage, read_write> cells: array<u32>;
  @group(0) @binding(3) var<storage, read_write> order: array<u32>;

  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&particles) { return; }
    cells[id.x] = index_of(particles[id.x].at / grid.radius);
    order[id.x] = id.x;
  })";

// Runs twice: first to count each particle's neighbours, and then to list them.
constexpr const char* search_wgsl = R"(
  override lists: bool;
  @group(0) @binding(2) var<storage, read> cell_starts: array<u32>;
  @group(0) @binding(3) var<storage, read> list_starts: array<u32>;
  @group(0) @binding(4) var<storage, read_write> output: array<u32>;

  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&particles) { return; }
    let own = particles[id.x];
    let low = max(own.at / grid.radius - 1, vec3(0));
    let high = min(own.at / grid.radius + 1, vec3(grid.side - 1));
    var found = 0u;
    for (var z = low.z; z <= high.z; z++) {
      for (var y = low.y; y <= high.y; y++) {
        // The cells along x follow each other, and so do their particles.
        let end = cell_starts[index_of(vec3(high.x, y, z)) + 1u];
        for (var other = cell_starts[index_of(vec3(low.x, y, z))]; other < end; other++) {
          let gap = particles[other].at - own.at;
          if other == id.x || dot(gap, gap) > grid.radius * grid.radius { continue; }
          if lists { output[list_starts[own.name] + found] = particles[other].name; }
          found++;
        }
      }
    }
    if !lists { output[own.name] = found; }
  })";

/// Particle p has `counts[p]` neighbours, which are in `names` from `starts[p]` on.
struct Neighbours {
  Indices counts;
  Indices starts;
  Indices names;
};

Neighbours find_neighbours(const Context& gpu, const Buffer<Particle>& particles) {
  const auto kernel = [](const char* wgsl, std::map<std::string, double> overrides = {}) {
    return RawKernel(
        {.source = std::string(shared_wgsl) + wgsl, .overrides = std::move(overrides)});
  };
  const std::size_t count = particles.size();
  const Workgroups workgroups{static_cast<std::uint32_t>((count + 63) / 64)};
  const Binding grid = Binding::value(std::array<std::int32_t, 2>{radius, side});

  Batch batch(gpu);
  const auto cells = gpu.allocate<std::uint32_t>(count);
  const auto order = gpu.allocate<std::uint32_t>(count);
  kernel(locate_wgsl)
      .dispatch(batch,
                {{"grid", grid}, {"particles", particles}, {"cells", cells}, {"order", order}},
                workgroups);
  sort_by_key(batch, cells, order);
  const Indices cell_starts = histogram(batch, cells, {.bins = side * side * side + 1});
  exclusive_scan(batch, cell_starts, {.output = cell_starts});

  Neighbours found{gpu.allocate<std::uint32_t>(count), gpu.allocate<std::uint32_t>(count), {}};
  Bindings bindings{{"grid", grid},
                    {"particles", gather(batch, particles, order)},
                    {"cell_starts", cell_starts},
                    {"list_starts", found.starts},
                    {"output", found.counts}};
  kernel(search_wgsl, {{"lists", 0}}).dispatch(batch, bindings, workgroups);
  const auto total = gpu.allocate<std::uint32_t>(1);
  exclusive_scan(batch, found.counts, {.output = found.starts, .total = total});
  batch.submit();

  // Only the size of the list has to come back to the host.
  found.names = gpu.allocate<std::uint32_t>(gpu.download(total).front());
  bindings.at("output") = found.names;
  kernel(search_wgsl, {{"lists", 1}}).dispatch(gpu, bindings, workgroups);
  return found;
}

std::vector<std::uint32_t> by_brute_force(const std::vector<Particle>& all, const Particle& own) {
  std::vector<std::uint32_t> names;
  for (const Particle& other : all) {
    int squared = 0;
    for (std::size_t axis = 0; axis < 3; ++axis)
      squared += (other.at[axis] - own.at[axis]) * (other.at[axis] - own.at[axis]);
    if (other.name != own.name && squared <= radius * radius) names.push_back(other.name);
  }
  return names;
}

}  // namespace

int main() try {
  std::mt19937 random(1);
  std::vector<Particle> particles(50000);
  for (std::uint32_t name = 0; name < particles.size(); ++name) {
    particles[name].name = name;
    for (std::int32_t& x : particles[name].at) x = static_cast<std::int32_t>(random() % box);
  }
  const Context gpu;
  const Neighbours found = find_neighbours(gpu, gpu.upload(particles));
  const auto lonely = select(gpu, found.counts, Predicate{"x == 0u"});
  const auto crowded = argmax(gpu, found.counts);
  std::cout << found.names.size() / 2 << " pairs of neighbours. "
            << gpu.download(lonely.count).front() << " particles have none, and particle "
            << gpu.download(crowded.indices).front() << " has "
            << gpu.download(crowded.values).front() << ".\n";

  const auto counts = gpu.download(found.counts);
  const auto starts = gpu.download(found.starts);
  const auto names = gpu.download(found.names);
  for (std::size_t p = 0; p < particles.size(); p += 100) {
    if (!std::ranges::is_permutation(std::span(names).subspan(starts[p], counts[p]),
                                     by_brute_force(particles, particles[p])))
      throw std::runtime_error("a list of neighbours is wrong");
  }
  std::cout << "Every hundredth list equals that of a search by brute force.\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
