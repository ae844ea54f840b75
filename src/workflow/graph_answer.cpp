#include "workflow/graph_answer.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/options.hpp"
#include "gpuassay/sort.hpp"
#include "graph/files/read.hpp"

namespace gpuassay::workflow {
namespace {

using Words = std::vector<std::uint32_t>;

/// Equal keys keep the order of their nodes.
template <class Key>
Words sorted_by(const Context& context, const std::vector<Key>& keys, bool descending) {
  Words nodes(keys.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  const auto order = context.upload(nodes);
  sort_by_key(context, context.upload(keys), order, {.descending = descending});
  return context.download(order);
}

GraphAnswer scored(const Context& context, std::string header,
                   const std::vector<Buffer<float>>& scores, const Convergence& convergence) {
  GraphAnswer made{{std::move(header)}};
  for (const Buffer<float>& column : scores)
    made.table.columns.emplace_back(context.download(column));
  made.table.order = sorted_by(context, std::get<0>(made.table.columns.front()), true);
  const auto index = static_cast<std::size_t>(convergence.outcome);
  made.facts = {
      {"iterations", static_cast<std::int64_t>(convergence.iterations)},
      {"change", convergence.change},
      {"outcome", std::array{"converged", "stalled", "out_of_iterations", "diverged"}.at(index)}};
  made.outcome = fmt::format("{} iterations", convergence.iterations);
  if (convergence.outcome == Outcome::stalled)
    made.outcome +=
        fmt::format(", after which rounding held the change at {:.2g}", convergence.change);
  if (convergence.outcome == Outcome::diverged) made.failure = "no convergence: the scores diverge";
  if (convergence.outcome == Outcome::out_of_iterations)
    made.failure =
        fmt::format("no convergence: the change is still {:.2g}; see {} and {}", convergence.change,
                    base::option("max_iterations"), base::option("tolerance"));
  return made;
}

GraphAnswer degree_answer(const Graph& graph) {
  const Degrees found = degrees(graph);
  const Words in = graph.context().download(found.in);
  const Words out = graph.context().download(found.out);
  Words both(in.size());
  std::ranges::transform(in, out, both.begin(), std::plus());
  return {{"node,in,out", {in, out}, sorted_by(graph.context(), both, true)}};
}

GraphAnswer component_answer(const Graph& graph) {
  const Components found = components(graph);
  const Words labels = graph.context().download(found.labels);
  return {{"node,component", {labels}, sorted_by(graph.context(), labels, false)},
          {{"components", static_cast<std::int64_t>(found.count)}},
          fmt::format("{} component{}", found.count, found.count == 1 ? "" : "s")};
}

}  // namespace

GraphAnswer run_algorithm(const GraphRequest& request, const Graph& graph, const GraphFile& file,
                          const std::function<void(std::size_t)>& progress) {
  if (request.algorithm == "layout") return layout_answer(request, graph, file, progress);
  if (request.algorithm == "degree") return degree_answer(graph);
  if (request.algorithm == "components") return component_answer(graph);
  const Context& context = graph.context();
  const IterationOptions iteration{request.tolerance.value_or(IterationOptions{}.tolerance),
                                   request.max_iterations,
                                   [&](const Convergence& state) { progress(state.iterations); }};
  if (request.algorithm == "hits") {
    const Hits found = hits(graph, iteration);
    return scored(context, "node,hub,authority", {found.hubs, found.authorities},
                  found.convergence);
  }
  if (request.algorithm == "katz") {
    const Katz found = katz_centrality(graph, {request.alpha, iteration});
    GraphAnswer made = scored(context, "node,score", {found.scores}, found.convergence);
    if (found.usable_alpha)
      made.failure +=
          fmt::format("; alpha is too large for this graph, and {} will do",
                      base::option("alpha", fmt::format("{:.2g}", *found.usable_alpha)));
    return made;
  }
  const Centrality found =
      request.algorithm == "eigenvector"
          ? eigenvector_centrality(graph, iteration)
          : pagerank(graph,
                     {request.damping,
                      request.personalize ? graph::read_personalization(
                                                request.files, *request.personalize, file.names)
                                          : std::vector<float>(),
                      iteration});
  return scored(context, "node,score", {found.scores}, found.convergence);
}

}  // namespace gpuassay::workflow
