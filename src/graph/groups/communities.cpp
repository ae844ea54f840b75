#include "gpuassay/communities.hpp"

#include <cmath>

#include "gpuassay/arrays.hpp"
#include "gpuassay/scan.hpp"
#include "graph/groups/communities.wgsl.hpp"
#include "graph/groups/modularity.hpp"
#include "graph/groups/moves.hpp"
#include "graph/structure.hpp"

namespace gpuassay {
namespace graph {
namespace {

/// Numbers the labels from 0 with no gaps, and returns them with their count.
Components without_gaps(const Context& context, const Words& labels) {
  const Words used = context.allocate<std::uint32_t>(labels.size() + 1);
  each(context, {wgsl::communities, "mark"}, labels.size(),
       {shares("used", used), reads("labels", labels)});
  const Words numbers = exclusive_scan(context, used);
  return {gather(context, numbers, labels),
          context.download(numbers.slice(labels.size(), 1)).front()};
}

Adjacency ties_between(const Context& context, const Adjacency& ties, const Components& groups) {
  const Entries entries{.row_count = groups.count,
                        .column_count = groups.count,
                        .rows = context.allocate<std::uint32_t>(ties.entries()),
                        .columns = context.allocate<std::uint32_t>(ties.entries()),
                        .weights = ties.csr.weights,
                        .repeats = Repeats::add};
  each(context, {wgsl::communities, "merge"}, ties.entries(),
       {writes("merged_rows", entries.rows), writes("merged_columns", entries.columns),
        reads("labels", groups.labels), reads("rows", ties.rows),
        reads("columns", ties.csr.column_indices), whole("communities", groups.count)});
  return compress(context, entries);
}

/// On the way back from the merged graphs, the nodes of each finer graph may move again (Rotta and
/// Noack, 2011). That more than makes up for moving many nodes at once.
Words louvain(const Context& context, Mover& mover, TiedNodes nodes) {
  constexpr std::size_t max_levels = 64;
  std::vector<std::pair<TiedNodes, Words>> finer;
  while (finer.size() < max_levels) {
    const Words moved = counting(context, nodes.size());
    mover.improve(nodes, moved);
    const Components groups = without_gaps(context, moved);
    if (groups.count == nodes.size()) break;
    finer.emplace_back(nodes, groups.labels);
    nodes = {ties_between(context, nodes.ties, groups),
             mover.totals(nodes, groups.labels, groups.count)};
  }
  Words labels = counting(context, nodes.size());
  for (; !finer.empty(); finer.pop_back()) {
    labels = gather(context, labels, finer.back().second);
    mover.improve(finer.back().first, labels);
  }
  return labels;
}

/// In a small graph one unlucky move can cost a few percent, and further tries cost little.
int tries_for(std::size_t ties) { return ties < 1 << 13 ? 4 : 1; }

MoveRules rules_for(const Store& store, double total_weight, const CommunityOptions& options) {
  // The total is up to 2^31 units, which leaves room in a word for what rounding adds.
  const double unit = std::ldexp(1.0, 30 - std::ilogb(total_weight));
  const double units = unit * total_weight;
  if (options.method == CommunityMethod::label_propagation)
    return {.unit = unit, .least_gain = 1e-5 * units, .max_sweeps = 100};
  // A tie of a directed graph holds the arcs of both directions, and an undirected tie only one.
  const double chance = options.resolution / units * (store.undirected ? 0.5 : 1);
  return {.unit = unit, .chance = chance, .least_gain = 5e-4 * units, .max_sweeps = 32};
}

Components numbered_as_components(const Context& context, const Words& labels) {
  const Words lowest = context.allocate<std::uint32_t>(labels.size());
  each(context, {wgsl::communities, "lowest"}, labels.size(),
       {shares("lowest", lowest), reads("labels", labels)});
  each(context, {wgsl::communities, "relabel"}, labels.size(),
       {writes("labels", labels), reads("lowest", lowest)});
  return numbered_by_size(context, labels);
}

}  // namespace
}  // namespace graph

Communities communities(const Graph& graph, const CommunityOptions& options) {
  using namespace graph;
  if (!(options.resolution >= 0 && options.resolution <= 1e9))
    throw Error(ErrorCode::invalid_argument, "communities: the resolution must be from 0 to 1e9");
  const Context& context = graph.context();
  Store& store = graph.store();
  store.require_no_negative_weight();
  const Modularity modularity(store, options.resolution);
  Words best = counting(context, graph.nodes());
  if (modularity.total_weight() == 0) return {best, graph.nodes(), 0};

  const MoveRules rules = rules_for(store, modularity.total_weight(), options);
  const TiedNodes nodes{store.ties(true), modularity.strengths(rules.unit)};
  Mover mover(context, nodes, rules, options.seed, options.on_progress);
  std::optional<double> quality;
  if (options.method == CommunityMethod::label_propagation) {
    mover.improve(nodes, best);
  } else {
    for (int left = tries_for(nodes.ties.entries()); left > 0; --left) {
      const Words labels = louvain(context, mover, nodes);
      const double found = modularity.of(labels);
      if (quality && found <= *quality) continue;
      best = labels;
      quality = found;
    }
  }
  const Components numbered = numbered_as_components(context, best);
  return {numbered.labels, numbered.count, quality ? *quality : modularity.of(numbered.labels)};
}

}  // namespace gpuassay
