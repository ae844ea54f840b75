#include "graph/layout/field.hpp"

#include "gpuassay/sort.hpp"
#include "graph/layout/exact.wgsl.hpp"
#include "graph/layout/field.wgsl.hpp"
#include "graph/layout/grid.wgsl.hpp"
#include "graph/layout/space.wgsl.hpp"
#include "primitives/call.hpp"

namespace gpuassay::graph {
namespace {

using base::divide_up;
using gpu::word;

constexpr primitives::Tile exact_tile{128, 4};
/// How many nodes each thread of the grid's "walk" kernel takes. Those nodes share the thread's
/// loads. The value must divide 8.
constexpr std::int64_t walk_items = 4;
/// This many pairs take about a tenth of a second on a phone's GPU.
constexpr std::uint64_t max_pairs_per_dispatch = std::uint64_t{1} << 31;

/// How the exact method divides its work. See exact.wgsl.
struct ExactPlan {
  std::uint64_t blocks;
  std::uint64_t slices;
  /// The nodes of each slice that one dispatch covers.
  std::uint64_t span;
};

ExactPlan exact_plan(std::uint64_t nodes) {
  const std::uint64_t blocks = divide_up(nodes, exact_tile.size());
  const std::uint64_t tiles = divide_up(nodes, exact_tile.threads);
  const std::uint64_t slices = std::min({divide_up(4096, blocks), tiles, std::uint64_t{64}});
  // 256 tiles keep a thread's loops under 65,535 iterations, where some drivers cut loops off.
  const std::uint64_t max_tiles = std::clamp<std::uint64_t>(
      max_pairs_per_dispatch / (nodes * slices * exact_tile.threads), 1, 256);
  return {blocks, slices,
          divide_up(tiles, slices * divide_up(tiles, slices * max_tiles)) * exact_tile.threads};
}

/// A cell's sort key has two words. Returns how many bits of each coordinate go into each word.
std::int64_t half_bits(unsigned dimensions) { return dimensions == 2 ? 12 : 10; }

Step grid_step(const std::string& kernel, unsigned dimensions) {
  Step step = layout_step(wgsl::grid, kernel, dimensions);
  step.values.insert({{"half_bits", half_bits(dimensions)}, {"items", walk_items}});
  return step;
}

std::vector<Argument> walk_arguments(const Vectors& field, const Vectors& pyramid,
                                     const Words& order, std::uint64_t room, std::uint64_t top) {
  return {writes("field", field), reads("pyramid", pyramid), reads("order", order),
          whole("room", room),    whole("top", top),         whole("nodes", order.size())};
}

}  // namespace

Step layout_step(gpu::ShaderTemplate file, const std::string& kernel, unsigned dimensions) {
  return {file, kernel, {{"dimensions", std::int64_t{dimensions}}}, {wgsl::space}};
}

gpu::Shader exact_shader(unsigned dimensions) {
  return {.source = wgsl::exact,
          .values = {{"dimensions", std::int64_t{dimensions}},
                     {"threads", exact_tile.threads},
                     {"items", exact_tile.items}},
          .parts = {wgsl::space}};
}

double exact_field_roundings(std::uint64_t nodes) {
  // A thread adds up a span, dispatches add up a slice, and then the slices are added. Each term
  // takes fewer than 16 roundings of its own.
  const auto [blocks, slices, span] = exact_plan(nodes);
  return static_cast<double>(span + divide_up(nodes, slices * span) + slices + 16);
}

gpu::Shader grid_shader(unsigned dimensions) {
  return shader_of(grid_step("walk", dimensions), walk_arguments({}, {}, {}, 0, 0), false);
}

Field::Field(const Context& context, Vectors bodies, unsigned dimensions, Repulsion method)
    : bodies_(std::move(bodies)),
      dimensions_(dimensions),
      method_(method),
      values_(context.allocate<Vec4>(bodies_.size())),
      centre_(context.allocate<Vec4>(1)),
      spread_(context.allocate<Vec4>(1)) {}

void Field::record(Batch& batch) const {
  sum_each(batch, layout_step(wgsl::field, "centre", dimensions_), bodies_.size(),
           {reads("bodies", bodies_)}, centre_);
  sum_each(batch, layout_step(wgsl::field, "spread", dimensions_), bodies_.size(),
           {reads("bodies", bodies_), reads("centre", centre_)}, spread_);
  if (method_ == Repulsion::exact) return record_exact(batch);
  record_grid(batch);
}

void Field::record_exact(Batch& batch) const {
  const std::uint64_t nodes = bodies_.size();
  const auto [blocks, slices, span] = exact_plan(nodes);
  const Vectors partials = batch.context().allocate<Vec4>(base::host_size(slices * nodes));
  primitives::Call call(batch, "Layout");
  call.require_bindable("the repulsion", partials.size(), sizeof(Vec4));
  for (std::uint64_t first = 0; first < nodes; first += slices * span) {
    call.dispatch(exact_shader(dimensions_),
                  {word(nodes), word(slices), word(span), word(first), word(blocks * slices)},
                  {partials.bytes(), bodies_.bytes()}, blocks * slices);
  }
  call.finish();
  each(batch, layout_step(wgsl::field, "slices", dimensions_), nodes,
       {writes("field", values_), reads("partials", partials), whole("slices", slices)});
}

void Field::record_grid(Batch& batch) const {
  const Context& context = batch.context();
  const std::uint64_t nodes = bodies_.size();
  const auto step = [&](const std::string& kernel) { return grid_step(kernel, dimensions_); };
  const Words keys = context.allocate<std::uint32_t>(bodies_.size());
  const Words high_keys = context.allocate<std::uint32_t>(bodies_.size());
  const Words order = context.allocate<std::uint32_t>(bodies_.size());
  const SortOptions by_half{.end_bit = word(half_bits(dimensions_) * dimensions_)};
  each(batch, step("cells"), nodes,
       {writes("keys", keys), writes("high_keys", high_keys), writes("order", order),
        reads("bodies", bodies_), reads("centre", centre_), reads("spread", spread_)});
  sort_by_key(batch, keys, order, by_half);
  each(batch, step("high_keys"), nodes,
       {writes("keys", keys), reads("high_keys", high_keys), reads("order", order)});
  sort_by_key(batch, keys, order, by_half);

  const std::uint64_t top = (std::max<std::uint64_t>(1, std::bit_width(nodes - 1)) - 1) / 3;
  const std::uint64_t room = divide_up(nodes, std::uint64_t{8} << top) * (std::uint64_t{16} << top);
  const Vectors pyramid = context.allocate<Vec4>(base::host_size(room * (dimensions_ - 1)));
  const Vectors extents = context.allocate<Vec4>(base::host_size(room / 2));
  each(batch, step("leaves"), nodes,
       {writes("pyramid", pyramid), reads("bodies", bodies_), reads("order", order),
        whole("room", room)});
  for (std::uint64_t level = 1; level <= top; ++level) {
    each(batch, step("merge"), divide_up(nodes, std::uint64_t{1} << (3 * level)),
         {writes("pyramid", pyramid), writes("extents", extents), reads("centre", centre_),
          whole("room", room), whole("level", level), whole("nodes", nodes)});
  }
  each(batch, step("walk"), divide_up(nodes, walk_items),
       walk_arguments(values_, pyramid, order, room, top));
}

}  // namespace gpuassay::graph
