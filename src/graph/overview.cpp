// A first look at a graph: its weighted degrees, its summary and its largest component.
#include "gpuassay/histogram.hpp"
#include "gpuassay/scan.hpp"
#include "gpuassay/sort.hpp"
#include "graph/iteration.hpp"
#include "graph/overview.wgsl.hpp"
#include "graph/store.hpp"

namespace gpuassay {
namespace {

using namespace graph;

Step overview_step(const std::string& kernel) { return {wgsl::overview, kernel}; }

std::uint32_t word_at(const Context& context, const Words& words, std::size_t index) {
  return context.download(words.slice(index, 1)).front();
}

Floats row_sums(const Graph& graph, Arcs arcs) {
  const Context& context = graph.context();
  // Store::matrix would refuse negative weights.
  const SparseMatrix matrix(context, graph.store().adjacency(arcs).csr);
  return spmv(context, matrix, filled(context, graph.nodes(), 1),
              {.alpha = static_cast<float>(1 / graph.store().scale)});
}

}  // namespace

WeightedDegrees weighted_degrees(const Graph& graph) {
  if (graph.nodes() == 0) return {};
  return {row_sums(graph, Arcs::incoming), row_sums(graph, Arcs::outgoing)};
}

Subgraph largest_component(const Graph& graph) {
  const Context& context = graph.context();
  Store& store = graph.store();
  const Adjacency& arcs = store.adjacency(Arcs::incoming);
  const Words labels = components(graph).labels;
  const auto words = [&](std::size_t size) { return context.allocate<std::uint32_t>(size); };

  // A scan of the marks gives each node or arc that is kept its new number.
  Words numbers = words(graph.nodes() + 1);
  each(context, overview_step("mark_nodes"), graph.nodes(),
       {writes("kept", numbers), reads("labels", labels)});
  numbers = exclusive_scan(context, numbers);
  Words places = words(arcs.entries() + 1);
  each(context, overview_step("mark_arcs"), arcs.entries(),
       {writes("kept", places), reads("labels", labels), reads("rows", arcs.rows),
        reads("columns", arcs.csr.column_indices), flag("undirected", store.undirected)});
  places = exclusive_scan(context, places);

  const Words nodes = words(word_at(context, numbers, graph.nodes()));
  each(context, overview_step("keep_nodes"), graph.nodes(),
       {writes("nodes", nodes), reads("numbers", numbers)});
  const std::size_t count = word_at(context, places, arcs.entries());
  const Words sources = words(count);
  const Words targets = words(count);
  const Floats weights = context.allocate<float>(arcs.csr.weights ? count : 0);
  each(context, overview_step("keep_arcs"), arcs.entries(),
       {writes("sources", sources), writes("targets", targets), writes("kept_weights", weights),
        reads("places", places), reads("numbers", numbers), reads("rows", arcs.rows),
        reads("columns", arcs.csr.column_indices),
        reads("weights", arcs.csr.weights.value_or(Floats())),
        flag("weighted", arcs.csr.weights.has_value()), real("unscale", 1 / store.scale)});
  return {Graph(context, {nodes.size(), context.download(sources), context.download(targets),
                          context.download(weights), store.undirected}),
          nodes};
}

GraphSummary summarize(const Graph& graph) {
  const Context& context = graph.context();
  const std::size_t nodes = graph.nodes();
  GraphSummary summary{.nodes = nodes,
                       .edges = graph.edges(),
                       .repeated_edges = graph.repeated_edges(),
                       .directed = !graph.store().undirected};
  if (nodes == 0) return summary;

  const Adjacency& arcs = graph.store().adjacency(Arcs::incoming);
  const Words ends = context.allocate<std::uint32_t>(nodes);
  const Words counts = context.allocate<std::uint32_t>(2);
  each(context, overview_step("loops"), arcs.entries(),
       {writes("ends", ends), shares("counts", counts), reads("rows", arcs.rows),
        reads("columns", arcs.csr.column_indices)});
  const Degrees arcs_at = degrees(graph);
  each(context, overview_step("ends"), nodes,
       {writes("ends", ends), shares("counts", counts), reads("arcs_in", arcs_at.in),
        reads("arcs_out", arcs_at.out), flag("directed", summary.directed)});
  sort(context, ends);
  summary.self_loops = word_at(context, counts, 0);
  summary.isolated_nodes = word_at(context, counts, 1);
  summary.min_degree = word_at(context, ends, 0);
  summary.max_degree = word_at(context, ends, nodes - 1);
  summary.median_degree =
      0.5 * word_at(context, ends, (nodes - 1) / 2) + 0.5 * word_at(context, ends, nodes / 2);
  summary.mean_degree = 2 * static_cast<double>(summary.edges) / static_cast<double>(nodes);
  if (nodes > 1)
    summary.density =
        summary.mean_degree / static_cast<double>(nodes - 1) / (summary.directed ? 2 : 1);

  const Components found = components(graph);
  summary.component_sizes =
      context.download(histogram(context, found.labels, {.bins = gpu::word(found.count)}));
  return summary;
}

}  // namespace gpuassay
