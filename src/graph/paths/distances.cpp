// Distances from one source. A node's arcs are followed again whenever its distance improves, which
// does more work than Dijkstra's method but lets the whole frontier advance at once.
#include "gpuassay/paths.hpp"
#include "graph/paths/bellman_ford.hpp"
#include "graph/paths/distances.wgsl.hpp"
#include "graph/paths/pull.wgsl.hpp"
#include "graph/rounds.wgsl.hpp"
#include "graph/store.hpp"

namespace gpuassay {
namespace graph {
namespace {

class DistanceSearch {
 public:
  DistanceSearch(Store& store, std::size_t source, bool weighted)
      : store_(store),
        source_(whole("source", source)),
        weighted_(weighted),
        best_(store.context.allocate<std::uint32_t>(store.nodes)),
        predecessors_(store.context.allocate<std::uint32_t>(store.nodes)) {}

  Distances run(const DistanceOptions& options) const {
    SearchMemory memory = store_.take_search_memory();
    start(memory);
    if (weighted_ || !ends_within_first_levels(memory)) {
      Batch round(store_.context);
      memory.frontier.advance(round, step("relax", true), relaxing(memory));
      memory.frontier.run(round, options.on_progress);
      find_predecessors(memory.marks, options);
    }
    each(store_.context, step("finish"), store_.nodes,
         {writes("best", best_), real("unscale", 1 / store_.scale)});
    store_.keep_search_memory(std::move(memory));
    return {Floats(best_.bytes()), predecessors_};
  }

 private:
  Step step(const std::string& kernel, bool in_frontier = false) const {
    Step made{wgsl::distances, kernel, {{"weighted", weighted_}}};
    if (!in_frontier) made.helpers = {wgsl::rounds};
    return made;
  }

  void start(const SearchMemory& memory) const {
    const auto& [frontier, queued_in] = memory;
    Batch batch(store_.context);
    each(batch, step("start"), store_.nodes,
         {writes("best", best_), writes("predecessors", predecessors_),
          writes("queued_in", queued_in), source_});
    frontier.clear(batch);
    frontier.seed(batch, step("seed", true), 1, {shares("queued_in", queued_in), source_});
    batch.submit();
  }

  std::vector<Argument> relaxing(const SearchMemory& memory) const {
    const std::optional<Floats>& weights = store_.adjacency(Arcs::outgoing).csr.weights;
    return {shares("best", best_), shares("queued_in", memory.marks),
            weighted_ ? reads("weights", weights.value_or(Floats()))
                      : writes("predecessors", predecessors_)};
  }

  /// A graph that has wide levels has few, so the first levels are searched in step.
  bool ends_within_first_levels(const SearchMemory& memory) const {
    constexpr std::size_t first_levels = 10;
    const Csr& incoming = store_.adjacency(Arcs::incoming).csr;
    Batch level(store_.context);
    memory.frontier.advance_in_step(
        level, step("relax", true), relaxing(memory), {wgsl::pull, "level"},
        {shares("best", best_), writes("predecessors", predecessors_),
         reads("in_offsets", incoming.row_offsets), reads("in_columns", incoming.column_indices)});
    repeat(level, first_levels);
    return memory.frontier.is_empty(store_.context);
  }

  /// Each attempt reaches one arc further along the chains of arcs that have no length.
  void find_predecessors(const Words& attached, const DistanceOptions& options) const {
    const Context& context = store_.context;
    const Adjacency& arcs = store_.adjacency(Arcs::incoming);
    const Words loose = context.allocate<std::uint32_t>(1);
    std::vector<Argument> attach{shares("predecessors", predecessors_), reads("best", best_),
                                 reads("attached", attached), reads("rows", arcs.rows),
                                 reads("columns", arcs.csr.column_indices)};
    if (weighted_) attach.push_back(reads("weights", arcs.csr.weights.value_or(Floats())));
    for (std::uint32_t attempt = 1;; ++attempt) {
      each(context, step("confirm"), store_.nodes,
           {writes("predecessors", predecessors_), reads("best", best_),
            writes("attached", attached), shares("loose", loose), source_,
            whole("attempt", attempt)});
      // A weighted search notes no predecessors, so its first attempt is always needed.
      if ((!weighted_ || attempt > 1) && context.download(loose).front() != attempt) return;
      if (attempt > store_.nodes)
        throw Error(ErrorCode::device_incorrect, "distances: no path leads to a reached node");
      each(context, step("attach"), arcs.entries(), attach);
      if (attempt % 64 == 0 && options.on_progress) options.on_progress(attempt);
    }
  }

  Store& store_;
  Argument source_;
  bool weighted_;
  Words best_;
  Words predecessors_;
};

}  // namespace
}  // namespace graph

Distances distances(const Graph& graph, std::size_t source, const DistanceOptions& options) {
  if (source >= graph.nodes()) {
    throw Error(ErrorCode::invalid_argument, "distances: the source is node " +
                                                 std::to_string(source) + ", but there are only " +
                                                 std::to_string(graph.nodes()) + " nodes");
  }
  graph::Store& store = graph.store();
  const bool weighted =
      !options.unweighted && store.adjacency(graph::Arcs::incoming).csr.weights.has_value();
  if (weighted && store.has_negative_weight()) return graph::bellman_ford(store, source, options);
  return graph::DistanceSearch(store, source, weighted).run(options);
}

}  // namespace gpuassay
