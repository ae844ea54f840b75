#include "graph/groups/link_counts.hpp"

#include "graph/groups/link_counts.wgsl.hpp"

namespace gpuassay::graph {

Links::Links(Store& store)
    : ties(store.ties(false)),
      neighbours(store.context.allocate<std::uint32_t>(store.nodes)),
      degrees(store.context.allocate<std::uint32_t>(store.nodes)) {
  each(store.context, {wgsl::link_counts, "rows"}, store.nodes,
       {writes("neighbours", neighbours), writes("degrees", degrees),
        reads("offsets", ties.csr.row_offsets)});
  each(store.context, {wgsl::link_counts, "correct"}, ties.entries(),
       with_counts({writes("neighbours", neighbours), shares("degrees", degrees),
                    reads("rows", ties.rows), reads("columns", ties.csr.column_indices)}));
}

std::vector<Argument> Links::with_counts(std::vector<Argument> arguments) const {
  arguments.insert(arguments.end(), {reads("doubles", ties.csr.weights.value_or(Floats())),
                                     flag("has_doubles", ties.csr.weights.has_value())});
  return arguments;
}

}  // namespace gpuassay::graph
