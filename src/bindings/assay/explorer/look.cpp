// Gives each node of the Graph view its colour and its size.
#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "bindings/assay/explorer/scores.hpp"
#include "report/colouring.hpp"
#include "workflow/answers/answers.hpp"

namespace gpuassay::bindings {
namespace {

constexpr std::size_t listed_largest = 8;

/// A node's area follows its value above zero, or above the least value if some are negative.
std::vector<float> radii_for(std::vector<float> values) {
  constexpr double least_radius = 0.4;
  std::ranges::replace_if(values, [](float value) { return !std::isfinite(value); }, 0);
  const double zero = std::min(0.0F, std::ranges::min(values));
  const double mean =
      std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()) -
      zero;
  for (float& value : values) {
    value =
        mean > 0 ? static_cast<float>(std::max(least_radius, std::sqrt((value - zero) / mean))) : 1;
  }
  return values;
}

/// The nodes, largest first. Where all have one size, those with the most edges come first.
std::vector<std::uint32_t> ranked_nodes(const Explored& open) {
  const Context& context = open.graph.context();
  if (!open.size) return workflow::graph_measure("degree").run(open.graph, {}).table.order;
  std::vector<float> sizes = measure::numbers_of(*open.size);
  std::ranges::replace_if(sizes, [](float size) { return !std::isfinite(size); }, -INFINITY);
  return workflow::rows_by(context, sizes, workflow::First::highest);
}

/// The keys come first, so that a node's group is the index of its key.
Value legend_of(const report::Colouring& colouring) {
  const auto css = [](report::Colour colour) { return fmt::format("#{:06x}", colour); };
  Value legend = Value::array();
  for (const auto& [colour, name, count] : colouring.keys)
    legend.push_back({{"colour", css(colour)}, {"label", name}, {"count", count}});
  const std::vector<std::string>& marks = colouring.ramp_marks;
  for (std::size_t i = marks.size(); i-- > 0;) {
    const double share = static_cast<double>(i) / static_cast<double>(marks.size() - 1);
    legend.push_back({{"colour", css(report::ramp_colour(share))}, {"label", marks[i]}});
  }
  return legend;
}

void write_styles(const Explored& open, const report::Colouring& colouring) {
  const std::size_t nodes = open.graph.nodes();
  const std::vector<float> radii =
      open.size ? radii_for(measure::numbers_of(*open.size)) : std::vector<float>(nodes, 1);
  std::vector<NodeStyle> styles(nodes);
  for (std::size_t node = 0; node < nodes; ++node) {
    const report::Colour colour =
        colouring.nodes.empty() ? report::category_colours.front() : colouring.nodes[node];
    auto key = std::ranges::find(colouring.keys, colour, &report::Colouring::Key::colour);
    // The last key of categories stands for all that have none of their own.
    if (key == colouring.keys.end() && open.colour && colouring.ramp_marks.empty()) --key;
    styles[node] = {static_cast<std::uint32_t>(nodes - open.places[node]), radii[node],
                    0xff000000 | (colour & 0xff) << 16 | (colour & 0xff00) | colour >> 16,
                    static_cast<std::uint32_t>(key - colouring.keys.begin())};
  }
  open.graph.context().write(open.device_styles, styles);
  open.graph.context().write(open.device_order, open.order);
}

Value style_graph(const Value& arguments) {
  Explored& open = explored();
  std::vector<std::string> notes;
  // Either of these may be stopped, and then the look stays as it was.
  auto colour = values_of(open, Options(arguments).get<std::string>("colour"), notes);
  auto size = values_of(open, Options(arguments).get<std::string>("size"), notes);
  open.colour = std::move(colour);
  open.size = std::move(size);

  open.order = ranked_nodes(open);
  open.places.resize(open.order.size());
  for (std::uint32_t place = 0; place < open.order.size(); ++place)
    open.places[open.order[place]] = place;
  const report::Colouring colouring =
      open.colour ? report::colouring_of(*open.colour) : report::Colouring();
  write_styles(open, colouring);
  const std::size_t listed = std::min(open.order.size(), listed_largest);
  return {{"legend", legend_of(colouring)},
          {"notes", notes},
          {"largest", open.named(std::span(open.order).first(listed))}};
}

}  // namespace

Methods look_methods() { return {{"styleGraph", style_graph}}; }

}  // namespace gpuassay::bindings
