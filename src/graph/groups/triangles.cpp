#include "gpuassay/arrays.hpp"
#include "gpuassay/communities.hpp"
#include "gpuassay/scan.hpp"
#include "graph/groups/link_counts.hpp"
#include "graph/groups/link_counts.wgsl.hpp"
#include "graph/groups/triangles.wgsl.hpp"

namespace gpuassay {
namespace graph {
namespace {

/// The lists that triangles.wgsl describes. `owners` says whose list each entry is in.
struct OrientedTies {
  Words starts;
  Words owners;
  Words entries;
};

OrientedTies orient(const Context& context, const Links& links) {
  const Adjacency& ties = links.ties;
  const Argument rows = reads("rows", ties.rows);
  const Argument columns = reads("columns", ties.csr.column_indices);
  const Words places = context.allocate<std::uint32_t>(ties.entries() + 1);
  each(context, {wgsl::triangles, "orient"}, ties.entries(),
       {writes("places", places), reads("neighbours", links.neighbours), rows, columns});
  exclusive_scan(context, places, {.output = places});
  const std::size_t count = context.download(places.slice(ties.entries(), 1)).front();
  OrientedTies made{gather(context, places, ties.csr.row_offsets),
                    context.allocate<std::uint32_t>(count), context.allocate<std::uint32_t>(count)};
  each(context, {wgsl::triangles, "list", {}, {wgsl::link_counts}}, ties.entries(),
       links.with_counts({writes("owners", made.owners), writes("entries", made.entries),
                          reads("places", places), rows, columns}));
  return made;
}

}  // namespace
}  // namespace graph

Triangles triangles(const Graph& graph) {
  using namespace graph;
  const Context& context = graph.context();
  const Links links(graph.store());
  const OrientedTies lists = orient(context, links);
  const bool has_doubles = links.ties.csr.weights.has_value();
  Triangles found{context.allocate<std::uint32_t>(graph.nodes()),
                  context.allocate<float>(graph.nodes())};
  const Words ways = context.allocate<std::uint32_t>(has_doubles ? graph.nodes() : 0);

  // Each submit stays far from a driver's watchdog, even where the lists are long.
  constexpr std::size_t ties_per_submit = 1 << 20;
  for (std::size_t first = 0; first < lists.entries.size(); first += ties_per_submit) {
    each(context, {wgsl::triangles, "meet"},
         std::min(ties_per_submit, lists.entries.size() - first),
         {shares("counts", found.counts), shares("ways", ways), reads("starts", lists.starts),
          reads("owners", lists.owners), reads("entries", lists.entries),
          flag("has_doubles", has_doubles), whole("first", first)});
  }
  const Words corners = context.allocate<std::uint32_t>(2);
  each(context, {wgsl::triangles, "cluster"}, graph.nodes(),
       {writes("clustering", found.clustering), shares("corners", corners),
        reads("counts", found.counts), reads("ways", ways), reads("degrees", links.degrees),
        reads("neighbours", links.neighbours), flag("has_doubles", has_doubles),
        flag("undirected", graph.store().undirected)});
  const std::vector<std::uint32_t> sum = context.download(corners);
  found.total = (std::uint64_t{sum[1]} << 32 | sum[0]) / 3;
  return found;
}

}  // namespace gpuassay
