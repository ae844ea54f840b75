#include "graph/groups/modularity.hpp"

#include "gpuassay/arrays.hpp"
#include "gpuassay/reduce.hpp"
#include "gpuassay/segments.hpp"
#include "gpuassay/sort.hpp"
#include "gpuassay/vectors.hpp"
#include "graph/groups/modularity.wgsl.hpp"
#include "graph/structure.hpp"

namespace gpuassay::graph {

Modularity::Modularity(Store& store, double resolution)
    : store_(store),
      resolution_(resolution),
      out_(row_sums(Arcs::outgoing)),
      in_(store.undirected ? out_ : row_sums(Arcs::incoming)),
      total_(store.context.download(reduce(store.context, out_)).front()) {}

std::vector<Argument> Modularity::with_arcs(Arcs direction, std::vector<Argument> arguments) const {
  const Adjacency& arcs = store_.adjacency(direction);
  arguments.insert(
      arguments.end(),
      {reads("rows", arcs.rows), reads("columns", arcs.csr.column_indices),
       reads("weights", arcs.csr.weights.value_or(Floats())),
       flag("weighted", arcs.csr.weights.has_value()), flag("undirected", store_.undirected)});
  return arguments;
}

Floats Modularity::row_sums(Arcs direction) const {
  const Adjacency& arcs = store_.adjacency(direction);
  const Floats weights = store_.context.allocate<float>(arcs.entries());
  each(store_.context, {wgsl::modularity, "weights"}, arcs.entries(),
       with_arcs(direction, {writes("output", weights)}));
  return segmented_reduce(store_.context, weights, arcs.csr.row_offsets);
}

Words Modularity::strengths(double unit) const {
  const WordPairs pairs = store_.context.allocate<WordPair>(store_.nodes);
  each(store_.context, {wgsl::modularity, "in_units"}, store_.nodes,
       {writes("strengths", pairs), reads("leaving", out_), reads("arriving", in_),
        real("unit", unit)});
  return Words(pairs.bytes());
}

double Modularity::of(const Words& labels) const {
  if (total_ == 0) return 0;
  const Context& context = store_.context;
  const Vectors inside = context.allocate<Vec4>(1);
  sum_each(context, {wgsl::modularity, "inside"}, store_.adjacency(Arcs::incoming).entries(),
           with_arcs(Arcs::incoming, {reads("labels", labels)}), inside);

  const Words sorted = context.allocate<std::uint32_t>(labels.size());
  const Words order = counting(context, labels.size());
  copy(context, labels, sorted);
  sort_by_key(context, sorted, order);
  const auto leaving = reduce_by_key(context, sorted, gather(context, out_, order));
  const auto arriving = reduce_by_key(context, sorted, gather(context, in_, order));
  const Floats by_chance = dot(context, leaving.values, arriving.values, {.length = leaving.count});
  return (context.download(inside).front()[0] -
          resolution_ * context.download(by_chance).front() / total_) /
         total_;
}

}  // namespace gpuassay::graph
