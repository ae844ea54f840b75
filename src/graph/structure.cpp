// Degrees and connected components, which depend on a graph's arcs but not on their weights.
#include "gpuassay/histogram.hpp"
#include "gpuassay/reduce.hpp"
#include "gpuassay/sort.hpp"
#include "graph/store.hpp"
#include "graph/structure.wgsl.hpp"

namespace gpuassay {
namespace {

using namespace graph;

Step structure_step(const std::string& kernel) { return {wgsl::structure, kernel}; }

Words occurrences(const Graph& graph, const Words& nodes) {
  return graph.nodes() == 0 ? Words()
                            : histogram(graph.context(), nodes, {.bins = gpu::word(graph.nodes())});
}

Words all_nodes(const Graph& graph) {
  Words nodes = graph.context().allocate<std::uint32_t>(graph.nodes());
  each(graph.context(), structure_step("number"), graph.nodes(), {writes("output", nodes)});
  return nodes;
}

/// Returns the lowest node of each node's component. Each tree of nodes is hooked onto a tree with
/// a lower root and then flattened, until no arc joins two trees. No thread waits for another, and
/// no loop in a shader is long.
Words roots_of(const Graph& graph) {
  const Context& context = graph.context();
  const Adjacency& arcs = graph.store().adjacency(Arcs::incoming);
  Words parents = all_nodes(graph);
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
  return {occurrences(graph, arcs.rows), occurrences(graph, arcs.csr.column_indices)};
}

bool is_connected(const Graph& graph) {
  // Every node's root is node 0 in a connected graph.
  const Context& context = graph.context();
  return context.download(reduce(context, roots_of(graph), {.op = Builtin::max})).front() == 0;
}

Components components(const Graph& graph) {
  const Context& context = graph.context();
  const std::size_t nodes = graph.nodes();
  const Words labels = roots_of(graph);
  const Words sizes = occurrences(graph, labels);
  const Words by_size = all_nodes(graph);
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
