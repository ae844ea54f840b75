#include "graph/store.hpp"

#include <fmt/format.h>

#include <cmath>

#include "gpuassay/error.hpp"
#include "gpuassay/reduce.hpp"
#include "primitives/algorithms.hpp"
#include "primitives/engine.hpp"

namespace gpuassay {
namespace graph {
namespace {

void require(bool holds, const std::string& message) {
  if (!holds) throw Error(ErrorCode::invalid_argument, message);
}

Words upload_nodes(const Context& context, const std::vector<std::uint32_t>& list,
                   std::size_t nodes) {
  Words buffer = context.upload(list);
  const std::uint32_t highest =
      context.download(reduce(context, buffer, {.op = Builtin::max})).front();
  require(list.empty() || highest < nodes,
          fmt::format("Graph: an edge has node {}, and there are {} nodes", highest, nodes));
  return buffer;
}

}  // namespace

void precompile(const Context& context) {
  using detail::ElementType;
  const primitives::Tuning tuning = primitives::tuning_for(context.adapter().limits);
  primitives::Shaders all;
  for (const primitives::Shaders& some :
       {primitives::shaders(tuning, detail::Sort{.values = gpu::Bytes()}),
        primitives::shaders(tuning, detail::Sort{.type = ElementType::f32, .values = gpu::Bytes()}),
        primitives::shaders(tuning, detail::Scan{}),
        primitives::shaders(tuning, detail::Reduce{.op = Builtin::max}),
        shaders(tuning, primitives::Spmv{.weighted = false}), shaders(tuning, primitives::Spmv{})})
    all.insert(all.end(), some.begin(), some.end());
  context.engine().device().precompile(all, [] {});
}

Store::Store(Context device, const EdgeList& list)
    : context(std::move(device)), nodes(list.nodes), undirected(list.undirected) {
  const std::size_t listed = list.sources.size();
  require(list.targets.size() == listed && (list.weights.empty() || list.weights.size() == listed),
          "Graph: sources, targets and weights differ in length");
  Graph::require_room(context, nodes, listed * (undirected ? 2 : 1));
  Entries entries{nodes,
                  nodes,
                  upload_nodes(context, list.targets, nodes),
                  upload_nodes(context, list.sources, nodes),
                  {},
                  undirected,
                  list.repeats};
  if (!list.weights.empty()) {
    const Floats weights = entries.weights.emplace(context.upload(list.weights));
    // As bits, since a device need not know infinity or NaN.
    const auto greatest = [&](const std::string& expression) {
      return context
          .download(
              reduce(context, Words(weights.bytes()), {.op = CustomOperator{expression, "0u"}}))
          .front();
    };
    const auto largest = std::bit_cast<float>(greatest("max(a & 0x7fffffffu, b & 0x7fffffffu)"));
    require(std::isfinite(largest), "Graph: a weight is not finite");
    negative_ = greatest("max(a, b)") > 0x80000000;
    entries.scale = scale =
        largest == 0 ? 1 : std::ldexp(1.0, std::clamp(-std::ilogb(largest), -126, 126));
  }
  repeated =
      adjacencies_.emplace(Arcs::incoming, compress(context, entries)).first->second.repeated;
  edges = listed - repeated;
}

const Adjacency& Store::adjacency(Arcs arcs) {
  const std::scoped_lock lock(mutex_);
  arcs = stored_as(arcs);
  if (!adjacencies_.contains(arcs)) {
    Entries entries = adjacencies_.at(Arcs::incoming).flipped();
    entries.mirrored = arcs == Arcs::both;
    Graph::require_room(context, nodes, entries.rows.size() * (entries.mirrored ? 2 : 1));
    adjacencies_.emplace(arcs, compress(context, entries));
  }
  return adjacencies_.at(arcs);
}

void Store::require_no_negative_weight() const {
  require(!negative_, "the graph has a negative weight");
}

const SparseMatrix& Store::matrix(Arcs arcs) {
  require_no_negative_weight();
  const std::scoped_lock lock(mutex_);
  return matrices_.try_emplace(stored_as(arcs), context, adjacency(arcs).csr).first->second;
}

}  // namespace graph

Graph::Graph(const Context& context, const EdgeList& edges)
    : store_(std::make_shared<graph::Store>(context, edges)) {}

void Graph::require_room(const Context& context, std::uint64_t nodes, std::uint64_t arcs) {
  const Limits& limits = context.adapter().limits;
  const std::uint64_t most =
      std::min({limits.storage_binding_bytes, limits.buffer_bytes, std::uint64_t{0xfffffffc}}) / 4 -
      1;
  if (std::max(nodes, arcs) <= most) return;
  throw Error(ErrorCode::too_large,
              fmt::format("the graph has {} {} or more, and the limit of this device is {}",
                          std::max(nodes, arcs), nodes > arcs ? "nodes" : "arcs", most));
}

const Context& Graph::context() const { return store_->context; }
std::size_t Graph::nodes() const { return store_->nodes; }
std::size_t Graph::edges() const { return store_->edges; }
std::size_t Graph::repeated_edges() const { return store_->repeated; }

}  // namespace gpuassay
