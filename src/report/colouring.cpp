#include "report/colouring.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace gpuassay::report {
namespace {

Colour blended(Colour from, Colour to, double share) {
  Colour blend = 0;
  for (const int shift : {0, 8, 16}) {
    const double level = std::lerp((from >> shift) & 255, (to >> shift) & 255, share);
    blend |= static_cast<Colour>(std::lround(level)) << shift;
  }
  return blend;
}

Colouring by_category(const measure::NodeColumn& column) {
  struct Category {
    std::string name;
    std::size_t size = 0;
    Colour colour = other_colour;
  };
  const std::size_t nodes = std::visit([](const auto& all) { return all.size(); }, column.values);
  std::unordered_map<std::string, Category> categories;
  std::vector<const Category*> of_node;
  of_node.reserve(nodes);
  for (std::size_t node = 0; node < nodes; ++node) {
    const std::string name = measure::cell_text(column, node);
    Category& category = categories.try_emplace(name, Category{name}).first->second;
    ++category.size;
    of_node.push_back(&category);
  }
  std::vector<Category*> ranked;
  for (auto& [name, category] : categories) {
    if (!name.empty()) ranked.push_back(&category);
  }
  // Among categories of one size, shorter names come first, so that 9 comes before 10.
  std::ranges::sort(ranked, {}, [](const Category* category) {
    return std::tuple(~category->size, category->name.size(), std::string_view(category->name));
  });

  // Where colours are scarce, a category of one node is not worth one.
  const bool scarce = ranked.size() > category_colours.size();
  Colouring made{column.name};
  std::size_t others = nodes;
  for (std::size_t rank = 0; rank < ranked.size() && !(scarce && ranked[rank]->size == 1); ++rank) {
    Category& category = *ranked[rank];
    category.colour = category_colours.at(rank % category_colours.size());
    if (rank < category_colours.size()) {
      made.keys.push_back({category.colour, category.name, category.size});
      others -= category.size;
    } else {
      category.colour = blended(category.colour, 0xd8dadf, 0.58);
    }
  }
  if (others > 0) made.keys.push_back({other_colour, scarce ? "others" : "none", others});
  for (const Category* category : of_node) made.nodes.push_back(category->colour);
  return made;
}

Colouring by_quantity(const measure::NodeColumn& column) {
  const std::vector<float> values = measure::numbers_of(column);
  std::vector<float> known = values;
  std::erase_if(known, [](float value) { return !std::isfinite(value); });
  Colouring made{column.name, std::vector(values.size(), other_colour)};
  if (known.size() < values.size())
    made.keys.push_back({other_colour, "none", values.size() - known.size()});
  if (known.empty()) return made;

  const auto middle = known.begin() + std::ssize(known) / 2;
  std::ranges::nth_element(known, middle);
  const double low = std::ranges::min(known);
  const double range = std::ranges::max(known) - low;
  // Most nodes have a tiny centrality, and an even ramp would give them all one colour.
  const double power = *middle - low < range / 8 ? 3 : 1;
  for (std::size_t node = 0; node < values.size(); ++node) {
    if (!std::isfinite(values[node])) continue;
    const double share = range > 0 ? (values[node] - low) / range : 0.5;
    made.nodes[node] = ramp_colour(std::pow(share, 1 / power));
  }
  for (const double share : {0.0, 0.5, 1.0})
    made.ramp_marks.push_back(legend_number(low + range * std::pow(share, power)));
  return made;
}

}  // namespace

Colour ramp_colour(double share) {
  const double at = std::clamp(share, 0.0, 1.0) * (ramp_colours.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(at), ramp_colours.size() - 2);
  return blended(ramp_colours.at(below), ramp_colours.at(below + 1),
                 at - static_cast<double>(below));
}

Colouring colouring_of(const measure::NodeColumn& column) {
  return column.kind == measure::NodeColumn::Kind::quantity ? by_quantity(column)
                                                            : by_category(column);
}

std::string legend_number(double number) {
  return std::abs(number) >= 100 && std::abs(number) < 1e9 ? fmt::format("{:.0f}", number)
                                                           : fmt::format("{:.3g}", number);
}

}  // namespace gpuassay::report
