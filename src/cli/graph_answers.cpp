#include "cli/graph_answers.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <numeric>

#include "gpuassay/sort.hpp"
#include "graph/parallel.hpp"
#include "report/text.hpp"

namespace gpuassay::cli {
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

Answer scored(const Context& context, std::string header, const std::vector<Buffer<float>>& scores,
              const Convergence& convergence) {
  Answer made{std::move(header)};
  for (const Buffer<float>& column : scores) made.columns.emplace_back(context.download(column));
  made.order = sorted_by(context, std::get<0>(made.columns.front()), true);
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
    made.failure = fmt::format(
        "no convergence: the change is still {:.2g}; see --max-iterations and --tolerance",
        convergence.change);
  return made;
}

Answer degree_answer(const Graph& graph) {
  const Degrees found = degrees(graph);
  const Words in = graph.context().download(found.in);
  const Words out = graph.context().download(found.out);
  Words both(in.size());
  std::ranges::transform(in, out, both.begin(), std::plus());
  return {"node,in,out", {in, out}, sorted_by(graph.context(), both, true)};
}

Answer component_answer(const Graph& graph) {
  const Components found = components(graph);
  const Words labels = graph.context().download(found.labels);
  return {"node,component",
          {labels},
          sorted_by(graph.context(), labels, false),
          {{"components", static_cast<std::int64_t>(found.count)}},
          fmt::format("{} component{}", found.count, found.count == 1 ? "" : "s")};
}

}  // namespace

Answer answer(const GraphRequest& request, const Graph& graph, const GraphFile& file,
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
    Answer made = scored(context, "node,score", {found.scores}, found.convergence);
    if (found.usable_alpha)
      made.failure += fmt::format("; alpha is too large for this graph, and --alpha {:.2g} will do",
                                  *found.usable_alpha);
    return made;
  }
  const Centrality found =
      request.algorithm == "eigenvector"
          ? eigenvector_centrality(graph, iteration)
          : pagerank(graph,
                     {request.damping,
                      request.personalize ? read_personalization(*request.personalize, file.names)
                                          : std::vector<float>(),
                      iteration});
  return scored(context, "node,score", {found.scores}, found.convergence);
}

std::vector<std::string> csv_of(const Answer& answer, const NodeNames& names,
                                std::size_t most_rows) {
  constexpr std::size_t piece_rows = 1 << 15;
  const std::size_t rows = std::min(most_rows, answer.order.size());
  std::vector<std::string> pieces(rows / piece_rows + 1);
  pieces.front() = answer.header + "\n";
  graph::in_parallel(pieces.size(), [&](std::size_t piece) {
    std::string text = std::move(pieces[piece]);
    for (std::size_t row = piece * piece_rows; row < std::min(rows, (piece + 1) * piece_rows);
         ++row) {
      const std::uint32_t node = answer.order[row];
      text += report::csv_text(names[node]);
      for (const Column& column : answer.columns) {
        std::visit(
            [&](const auto& values) {
              fmt::format_to(std::back_inserter(text), FMT_COMPILE(",{}"), values[node]);
            },
            column);
      }
      text += '\n';
    }
    pieces[piece] = std::move(text);
  });
  return pieces;
}

}  // namespace gpuassay::cli
