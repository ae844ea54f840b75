#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "graph/files/read.hpp"
#include "workflow/graph_answer.hpp"

namespace gpuassay::workflow {

GraphAnswer layout_answer(const GraphRequest& request, const Graph& graph, const GraphFile& file,
                          const std::function<void(std::size_t)>& progress) {
  LayoutOptions options = request.layout;
  const std::size_t dimensions = options.dimensions;
  if (request.start)
    options.start =
        graph::read_positions(request.files, *request.start, file.names, options.dimensions);
  const std::vector<float> pins =
      request.pin
          ? graph::read_positions(request.files, *request.pin, file.names, options.dimensions)
          : std::vector<float>();
  Layout layout(graph, options);
  for (std::size_t at = 0; at < pins.size(); at += dimensions) {
    if (!std::isnan(pins[at])) layout.pin(at / dimensions, std::span(pins).subspan(at, dimensions));
  }
  const LayoutState state =
      layout.settle({request.tolerance.value_or(SettleOptions{}.tolerance), request.max_iterations,
                     [&](const LayoutState& now) { progress(now.iterations); }});

  const std::string method = layout.repulsion() == Repulsion::exact ? "exact" : "grid";
  GraphAnswer made{
      .table = {.header = dimensions == 2 ? "node,x,y" : "node,x,y,z",
                .order = std::vector<std::uint32_t>(graph.nodes())},
      .facts = {{"iterations", static_cast<std::int64_t>(state.iterations)},
                {"movement", state.movement},
                {"settled", state.settled},
                {"repulsion", method}},
      .outcome = fmt::format("{} after {} iterations with {} repulsion",
                             state.settled ? "settled" : "still moving", state.iterations, method)};
  std::iota(made.table.order.begin(), made.table.order.end(), 0);
  const std::vector<float> positions = layout.positions();
  std::vector<std::vector<float>> axes(dimensions);
  for (std::size_t i = 0; i < positions.size(); ++i) axes[i % dimensions].push_back(positions[i]);
  made.table.columns.assign(axes.begin(), axes.end());

  if (request.for_picture) made.ranks = graph.context().download(pagerank(graph).scores);
  return made;
}

}  // namespace gpuassay::workflow
