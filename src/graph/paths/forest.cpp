// Borůvka's method: in each round every tree joins its nearest other tree.
#include "gpuassay/paths.hpp"
#include "graph/edge_values.hpp"
#include "graph/paths/forest.wgsl.hpp"
#include "graph/rounds.wgsl.hpp"
#include "graph/structure.wgsl.hpp"

namespace gpuassay {

EdgeValues spanning_forest(const Graph& graph) {
  using namespace graph;
  const Context& context = graph.context();
  Store& store = graph.store();
  const Adjacency& arcs = store.adjacency(Arcs::outgoing);
  const auto step = [](const std::string& kernel) {
    return Step{wgsl::forest, kernel, {}, {wgsl::rounds}};
  };
  const Words parents = context.allocate<std::uint32_t>(store.nodes);
  const Words trees = context.allocate<std::uint32_t>(store.nodes);
  const Words lightest = context.allocate<std::uint32_t>(store.nodes);
  const Words picks = context.allocate<std::uint32_t>(store.nodes);
  const Words chosen = context.allocate<std::uint32_t>(arcs.entries());
  const auto with_arcs = [&](std::vector<Argument> arguments, bool weighs) {
    arguments.insert(arguments.end(), {reads("trees", trees), reads("rows", arcs.rows),
                                       reads("columns", arcs.csr.column_indices)});
    if (weighs) {
      arguments.insert(arguments.end(), {reads("weights", arcs.csr.weights.value_or(Floats())),
                                         flag("weighted", arcs.csr.weights.has_value()),
                                         flag("undirected", store.undirected)});
    }
    return arguments;
  };

  for (bool first = true, joined = true; joined; first = false) {
    const Words changed = context.allocate<std::uint32_t>(1);
    Batch round(context);
    each(round, step("reset"), store.nodes,
         {writes("parents", parents), writes("trees", trees), writes("lightest", lightest),
          writes("picks", picks), flag("first", first)});
    each(round, step("weigh"), arcs.entries(), with_arcs({shares("lightest", lightest)}, true));
    each(round, step("pick"), arcs.entries(),
         with_arcs({reads("lightest", lightest), shares("picks", picks)}, true));
    each(round, step("join"), store.nodes,
         with_arcs({writes("parents", parents), writes("chosen", chosen), reads("picks", picks),
                    shares("changed", changed)},
                   false));
    // Each pass takes every node at least 32 times as far up its tree.
    for (std::uint64_t reach = 1; reach < store.nodes; reach *= 32) {
      each(round, {wgsl::structure, "flatten"}, store.nodes,
           {shares("parents", parents), shares("changed", changed)});
    }
    round.submit();
    joined = context.download(changed).front() != 0;
  }
  return edge_values(store, arcs.csr.weights, chosen, 1 / store.scale);
}

}  // namespace gpuassay
