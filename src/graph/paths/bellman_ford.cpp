// A cycle among the predecessors always has negative length, and a negative cycle soon makes one.
// Looking for it ends the search long before the textbook's one round for each node.
#include "graph/paths/bellman_ford.hpp"

#include "gpuassay/arrays.hpp"
#include "graph/paths/bellman_ford.wgsl.hpp"
#include "graph/rounds.wgsl.hpp"

namespace gpuassay::graph {
namespace {

Step bellman_ford_step(const std::string& kernel) {
  return {wgsl::bellman_ford, kernel, {}, {wgsl::rounds}};
}

/// Sets `flags[1]` if the predecessors hold a cycle.
void record_cycle_test(Batch& batch, const Words& predecessors, const Words& flags) {
  const Words ancestors = batch.context().allocate<std::uint32_t>(predecessors.size());
  copy(batch, predecessors, ancestors);
  for (std::uint64_t reach = 1; reach <= predecessors.size(); reach *= 32) {
    each(batch, bellman_ford_step("climb"), ancestors.size(),
         {shares("ancestors", ancestors), shares("flags", flags),
          flag("last", reach * 32 > predecessors.size())});
  }
}

}  // namespace

Distances bellman_ford(Store& store, std::size_t source, const DistanceOptions& options) {
  const Context& context = store.context;
  const Adjacency& arcs = store.adjacency(Arcs::incoming);
  const Words best = context.allocate<std::uint32_t>(store.nodes);
  const Words offers = context.allocate<std::uint32_t>(store.nodes);
  const Words predecessors = context.allocate<std::uint32_t>(store.nodes);
  // Whether a distance has changed, and whether there is a cycle.
  const Words flags = context.allocate<std::uint32_t>(2);
  each(context, bellman_ford_step("start"), store.nodes,
       {writes("best", best), writes("offers", offers), writes("predecessors", predecessors),
        whole("source", source)});

  Batch round(context);
  const auto on_arcs = [&](const std::string& kernel, std::vector<Argument> arguments) {
    arguments.insert(arguments.end(), {reads("best", best), reads("rows", arcs.rows),
                                       reads("columns", arcs.csr.column_indices),
                                       reads("weights", arcs.csr.weights.value_or(Floats()))});
    each(round, bellman_ford_step(kernel), arcs.entries(), arguments);
  };
  on_arcs("offer", {shares("offers", offers)});
  on_arcs("credit", {reads("offers", offers), shares("predecessors", predecessors)});
  each(round, bellman_ford_step("accept"), store.nodes,
       {writes("best", best), reads("offers", offers), shares("flags", flags)});
  Batch cycle_test(context);
  record_cycle_test(cycle_test, predecessors, flags);

  for (std::size_t rounds = 0;;) {
    const std::size_t count = std::clamp<std::size_t>(rounds / 2, 4, 64);
    repeat(round, count - 1);
    fill(context, flags, 0);
    round.replay();
    cycle_test.replay();
    rounds += count;
    const std::vector<std::uint32_t> found = context.download(flags);
    if (found[1] != 0 || (found[0] != 0 && rounds > store.nodes))
      return {context.allocate<float>(0), context.allocate<std::uint32_t>(0), true};
    if (found[0] == 0) break;
    if (options.on_progress) options.on_progress(rounds);
  }
  each(context, bellman_ford_step("finish"), store.nodes,
       {writes("best", best), real("unscale", 1 / store.scale)});
  return {Floats(best.bytes()), predecessors};
}

}  // namespace gpuassay::graph
