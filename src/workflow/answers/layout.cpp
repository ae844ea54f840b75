#include <fmt/format.h>

#include <cmath>

#include "workflow/answers/answers.hpp"

namespace gpuassay::workflow {

measure::NodeTable position_table(const std::vector<float>& positions, unsigned dimensions) {
  measure::NodeTable table{.order = rows_in_order(positions.size() / dimensions)};
  for (unsigned axis = 0; axis < dimensions; ++axis) {
    std::vector<float> values;
    for (std::size_t at = axis; at < positions.size(); at += dimensions)
      values.push_back(positions[at]);
    table.columns.push_back({std::array{"x", "y", "z"}.at(axis), std::move(values)});
  }
  return table;
}

GraphAnswer layout_answer(const Graph& graph, const GraphSettings& settings,
                          const GraphProgress& progress) {
  LayoutOptions options = settings.layout;
  options.seed = settings.seed;
  const std::vector<float>& pins = settings.pins;
  const bool cools = options.algorithm == LayoutAlgorithm::fruchterman_reingold;
  const std::size_t limit = settings.max_iterations.value_or(
      cools ? options.cooling_iterations : SettleOptions{}.max_iterations);
  if (cools) options.cooling_iterations = limit;
  // The steps of Fruchterman-Reingold are sized by the start, so the start must span the pins.
  if (cools && options.start.empty()) options.start = pins;

  Layout layout(graph, options);
  const std::size_t dimensions = options.dimensions;
  for (std::size_t at = 0; at < pins.size(); at += dimensions) {
    if (!std::isnan(pins[at])) layout.pin(at / dimensions, std::span(pins).subspan(at, dimensions));
  }
  const LayoutState state = layout.settle(
      {settings.tolerance.value_or(SettleOptions{}.tolerance), limit, [&](const LayoutState& now) {
         progress(static_cast<double>(now.iterations) / static_cast<double>(limit),
                  fmt::format("iteration {}", now.iterations));
       }});

  const std::string method = layout.repulsion() == Repulsion::exact ? "exact" : "grid";
  return {position_table(layout.positions(), options.dimensions),
          {{"iterations", state.iterations},
           {"movement", state.movement},
           {"repulsion", method},
           {"settled", state.settled},
           {"layout", cools ? "fruchterman-reingold" : "forceatlas2"}},
          fmt::format("{} after {} iterations with {} repulsion",
                      state.settled ? "settled" : "still moving", state.iterations, method)};
}

}  // namespace gpuassay::workflow
