#include "graph/store.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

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
          fmt::format("Graph: an edge has node {}, but there are only {} nodes", highest, nodes));
  return buffer;
}

}  // namespace

void precompile(const Context& context, ShaderNeeds needs) {
  using detail::ElementType;
  const gpu::Device& device = context.engine().device();
  const primitives::Tuning tuning = primitives::tuning_for(device);
  primitives::Shaders all;
  const auto add = [&](const auto& request) {
    std::ranges::move(primitives::shaders(tuning, request), std::back_inserter(all));
  };
  // Building any graph needs these three algorithms.
  add(detail::Sort{.values = gpu::Bytes()});
  add(detail::Scan{});
  add(detail::Reduce{.op = Builtin::max});
  if (needs.sorting_scores) add(detail::Sort{.type = ElementType::f32, .values = gpu::Bytes()});
  if (needs.sparse_products) {
    // Only a graph of over a million nodes needs bins, and their shaders are slow to compile.
    add(primitives::Spmv{.weighted = false, .binned = false});
    add(primitives::Spmv{.weighted = true, .binned = false});
  }
  device.precompile(all);
}

Store::Store(Context device, const EdgeList& list)
    : context(std::move(device)), nodes(list.nodes), undirected(list.undirected) {
  const std::size_t listed = list.sources.size();
  require(list.targets.size() == listed && (list.weights.empty() || list.weights.size() == listed),
          "Graph: sources, targets and weights differ in length");
  Graph::require_room(context, nodes, std::uint64_t{listed} * (undirected ? 2 : 1));
  Entries entries{nodes,
                  nodes,
                  upload_nodes(context, list.targets, nodes),
                  upload_nodes(context, list.sources, nodes),
                  {},
                  undirected,
                  list.repeats};
  if (!list.weights.empty()) {
    const Floats weights = entries.weights.emplace(context.upload(list.weights));
    // The weights are compared as bits, since a device need not support infinity or NaN.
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

template <class Form, class Make>
const Form& Store::find_or_make(std::map<Arcs, Form>& forms, Arcs arcs, const Make& make) {
  std::unique_lock lock(mutex_);
  if (const auto found = forms.find(stored_as(arcs)); found != forms.end()) return found->second;
  // `make` waits for the device, so it runs unlocked. If threads race, the first result is kept.
  lock.unlock();
  Form made = make();
  lock.lock();
  return forms.try_emplace(stored_as(arcs), std::move(made)).first->second;
}

const Adjacency& Store::adjacency(Arcs arcs) {
  return find_or_make(adjacencies_, arcs, [&] {
    Entries entries = adjacency(Arcs::incoming).flipped();
    entries.mirrored = arcs == Arcs::both;
    Graph::require_room(context, nodes,
                        std::uint64_t{entries.rows.size()} * (entries.mirrored ? 2 : 1));
    return compress(context, entries);
  });
}

void Store::require_no_negative_weight() const {
  require(!negative_, "the graph has a negative weight");
}

const SparseMatrix& Store::matrix(Arcs arcs) {
  require_no_negative_weight();
  return find_or_make(matrices_, arcs, [&] { return SparseMatrix(context, adjacency(arcs).csr); });
}

Adjacency Store::ties(bool weighted) {
  Adjacency arcs = adjacency(Arcs::incoming);
  if (!weighted) arcs.csr.weights.reset();
  if (undirected) return arcs;
  Graph::require_room(context, nodes, std::uint64_t{arcs.entries()} * 2);
  Entries entries = arcs.flipped();
  entries.mirrored = true;
  entries.repeats = Repeats::add;
  return compress(context, entries);
}

SearchMemory Store::take_search_memory() {
  std::unique_lock lock(mutex_);
  std::optional<SearchMemory> kept = std::exchange(search_memory_, std::nullopt);
  lock.unlock();
  if (kept) return *std::move(kept);
  return {{context, adjacency(Arcs::outgoing).csr}, context.allocate<std::uint32_t>(nodes)};
}

void Store::keep_search_memory(SearchMemory memory) {
  const std::scoped_lock lock(mutex_);
  search_memory_ = std::move(memory);
}

}  // namespace graph

Graph::Graph(const Context& context, const EdgeList& edges)
    : store_(std::make_shared<graph::Store>(context, edges)) {}

void Graph::require_room(const Context& context, std::uint64_t nodes, std::uint64_t arcs) {
  const Limits& limits = context.adapter().limits;
  const std::uint64_t max_count =
      std::min({limits.storage_binding_bytes, limits.buffer_bytes, std::uint64_t{0xfffffffc}}) / 4 -
      1;
  if (std::max(nodes, arcs) <= max_count) return;
  throw Error(ErrorCode::too_large,
              fmt::format("the graph has {} {} or more, but the limit of this device is {}",
                          std::max(nodes, arcs), nodes > arcs ? "nodes" : "arcs", max_count));
}

const Context& Graph::context() const { return store().context; }
std::size_t Graph::nodes() const { return store().nodes; }
std::size_t Graph::edges() const { return store().edges; }
std::size_t Graph::repeated_edges() const { return store().repeated; }

}  // namespace gpuassay
