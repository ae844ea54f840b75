#include "graph/edge_values.hpp"

#include "gpuassay/scan.hpp"
#include "graph/edge_values.wgsl.hpp"

namespace gpuassay::graph {

EdgeValues edge_values(Store& store, const std::optional<Floats>& values,
                       const std::optional<Words>& chosen, double factor) {
  const Context& context = store.context;
  const Adjacency& arcs = store.adjacency(Arcs::outgoing);
  const Argument rows = reads("rows", arcs.rows);
  const Argument columns = reads("columns", arcs.csr.column_indices);
  Words places = context.allocate<std::uint32_t>(arcs.entries() + 1);
  each(context, {wgsl::edge_values, "flag"}, arcs.entries(),
       {writes("places", places), rows, columns, reads("chosen", chosen.value_or(Words())),
        flag("chooses", chosen.has_value()), flag("undirected", store.undirected)});
  places = exclusive_scan(context, places);
  const std::size_t count = context.download(places.slice(arcs.entries(), 1)).front();
  EdgeValues made{context.allocate<std::uint32_t>(count), context.allocate<std::uint32_t>(count),
                  context.allocate<float>(count)};
  each(context, {wgsl::edge_values, "list"}, arcs.entries(),
       {writes("sources", made.sources), writes("targets", made.targets),
        writes("listed", made.values), reads("places", places), rows, columns,
        reads("values", values.value_or(Floats())), flag("has_values", values.has_value()),
        real("factor", factor)});
  return made;
}

}  // namespace gpuassay::graph
