// Core numbers, found by peeling off the nodes of lowest degree.
#include "gpuassay/communities.hpp"
#include "graph/groups/cores.wgsl.hpp"
#include "graph/groups/link_counts.hpp"
#include "graph/groups/link_counts.wgsl.hpp"

namespace gpuassay {

Buffer<std::uint32_t> core_numbers(const Graph& graph) {
  using namespace graph;
  const Context& context = graph.context();
  const Links links(graph.store());
  const Frontier frontier(context, links.ties.csr);
  Words cores = context.allocate<std::uint32_t>(graph.nodes());
  Batch round(context);
  frontier.clear(round);
  round.submit();

  frontier.advance(round, {wgsl::cores, "peel", {}, {wgsl::link_counts}},
                   links.with_counts({shares("degrees", links.degrees), writes("cores", cores)}));
  each(round, {wgsl::cores, "lowest"}, graph.nodes(),
       {reads("degrees", links.degrees), reads("now", frontier.now()),
        shares("next", frontier.next())});
  frontier.seed(round, {wgsl::cores, "leave"}, graph.nodes(),
                {reads("degrees", links.degrees), writes("cores", cores)});
  frontier.run(round, {});
  return cores;
}

}  // namespace gpuassay
