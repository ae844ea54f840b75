// Degrees and connected components, which depend on a graph's arcs but not on their weights.
#include "graph/structure.hpp"

#include "gpuassay/histogram.hpp"
#include "gpuassay/reduce.hpp"
#include "gpuassay/sort.hpp"
#include "graph/store.hpp"
#include "graph/structure.wgsl.hpp"

namespace gpuassay {
namespace {

using namespace graph;

Step structure_step(const std::string& kernel) { return {wgsl::structure, kernel}; }

Words occurrences(const Context& context, std::size_t count, const Words& nodes) {
  return count == 0 ? Words() : histogram(context, nodes, {.bins = gpu::word(count)});
}

/// Returns the lowest node of each node's component. Each tree of nodes is hooked onto a tree with
/// a lower root and then flattened, until no arc joins two trees. No thread waits for another, and
/// no loop in a shader is long.
Words roots_of(const Graph& graph) {
  const Context& context = graph.context();
  const Adjacency& arcs = graph.store().adjacency(Arcs::incoming);
  Words parents = counting(context, graph.nodes());
  for (bool changed = true; changed;) {
    const Words flag = context.allocate<std::uint32_t>(1);
    each(context, structure_step("hook"), arcs.entries(),
         {shares("parents", parents), shares("changed", flag), reads("rows", arcs.rows),
          reads("columns", arcs.csr.column_indices)});
    for (int pass = 0; pass < 3; ++pass)
      each(context, structure_step("flatten"), graph.nodes(),
           {shares("parents", parents), shares("changed", flag)});
    changed = context.download(flag).front() != 0;
  }
  return parents;
}

}  // namespace

Degrees degrees(const Graph& graph) {
  const Adjacency& arcs = graph.store().adjacency(Arcs::incoming);
  return {occurrences(graph.context(), graph.nodes(), arcs.rows),
          occurrences(graph.context(), graph.nodes(), arcs.csr.column_indices)};
}

bool is_connected(const Graph& graph) {
  // Every node's root is node 0 in a connected graph.
  const Context& context = graph.context();
  return context.download(reduce(context, roots_of(graph), {.op = Builtin::max})).front() == 0;
}

Components components(const Graph& graph) {
  return numbered_by_size(graph.context(), roots_of(graph));
}

Words graph::counting(const Context& context, std::size_t count) {
  Words numbers = context.allocate<std::uint32_t>(count);
  each(context, structure_step("number"), count, {writes("output", numbers)});
  return numbers;
}

Components graph::numbered_by_size(const Context& context, const Words& labels) {
  const std::size_t nodes = labels.size();
  const Words sizes = occurrences(context, nodes, labels);
  const Words by_size = counting(context, nodes);
  sort_by_key(context, sizes, by_size, {.descending = true});
  const Words numbers = context.allocate<std::uint32_t>(nodes);
  const Words count = context.allocate<std::uint32_t>(1);
  each(context, structure_step("rank"), nodes,
       {writes("numbers", numbers), writes("count", count), reads("by_size", by_size),
        reads("sizes", sizes)});
  each(context, structure_step("label"), nodes,
       {writes("labels", labels), reads("numbers", numbers)});
  return {labels, context.download(count).front()};
}

}  // namespace gpuassay
