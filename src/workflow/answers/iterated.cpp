// The centralities that iterate until their scores converge.
#include <fmt/format.h>

#include "base/options.hpp"
#include "workflow/answers/answers.hpp"

namespace gpuassay::workflow {
namespace {

IterationOptions iteration_of(const GraphSettings& settings, const GraphProgress& progress) {
  return {settings.tolerance.value_or(IterationOptions{}.tolerance),
          settings.max_iterations.value_or(IterationOptions{}.max_iterations),
          [&](const Convergence& state) {
            progress({}, fmt::format("iteration {}", state.iterations));
          }};
}

GraphAnswer iterated_answer(const Graph& graph, const Centrality& found) {
  const Convergence& convergence = found.convergence;
  const auto index = static_cast<std::size_t>(convergence.outcome);
  GraphAnswer made{
      sorted_table(graph.context(), found.scores, First::highest),
      {{"change", convergence.change},
       {"iterations", convergence.iterations},
       {"outcome", std::array{"converged", "stalled", "out_of_iterations", "diverged"}.at(index)}},
      fmt::format("{} iterations", convergence.iterations)};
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

}  // namespace

GraphAnswer pagerank_answer(const Graph& graph, const GraphSettings& settings,
                            const GraphProgress& progress) {
  return iterated_answer(graph, pagerank(graph, {settings.damping, settings.personalization,
                                                 iteration_of(settings, progress)}));
}

GraphAnswer hits_answer(const Graph& graph, const GraphSettings& settings,
                        const GraphProgress& progress) {
  const Hits found = hits(graph, iteration_of(settings, progress));
  GraphAnswer made = iterated_answer(graph, {found.hubs, found.convergence});
  made.table.columns.push_back({"", graph.context().download(found.authorities)});
  return made;
}

GraphAnswer eigenvector_answer(const Graph& graph, const GraphSettings& settings,
                               const GraphProgress& progress) {
  GraphAnswer made =
      iterated_answer(graph, eigenvector_centrality(graph, iteration_of(settings, progress)));
  const bool connected = is_connected(graph);
  made.facts["connected"] = connected;
  if (!connected)
    made.warnings.push_back(
        fmt::format("the graph is disconnected, so its eigenvector centrality is not unique, and "
                    "all but the strongest component fade to 0; see {}",
                    base::option("largest_component")));
  return made;
}

GraphAnswer katz_answer(const Graph& graph, const GraphSettings& settings,
                        const GraphProgress& progress) {
  const Katz found = katz_centrality(graph, {settings.alpha, iteration_of(settings, progress)});
  GraphAnswer made = iterated_answer(graph, found);
  if (found.usable_alpha)
    made.failure += fmt::format("; alpha is too large for this graph, and {} will do",
                                base::option("alpha", fmt::format("{:.2g}", *found.usable_alpha)));
  return made;
}

}  // namespace gpuassay::workflow
