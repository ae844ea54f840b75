// Works out which measures a request needs.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/escape.hpp"
#include "base/options.hpp"
#include "workflow/graph_analysis.hpp"

namespace gpuassay::workflow {
namespace {

using MeasureList = std::vector<const GraphMeasure*>;

void require_plan(bool holds, const std::string& message) {
  if (!holds) throw Error(ErrorCode::invalid_argument, message);
}

void add_once(MeasureList& measures, const GraphMeasure& measure) {
  if (std::ranges::count(measures, &measure) == 0) measures.push_back(&measure);
}

MeasureList requested_measures(const GraphRequest& request) {
  require_plan(!request.measures.empty(), "name an algorithm");
  MeasureList measures;
  for (const std::string& name : request.measures) {
    const GraphMeasure& measure = graph_measure(name);
    require_plan(std::ranges::count(measures, &measure) == 0, name + " is named twice");
    require_plan(measure.rows_are_nodes || request.measures.size() == 1,
                 name + " has no row for each node, so it cannot share a table; run it alone");
    measures.push_back(&measure);
  }
  return measures;
}

/// The measure of nodes that has a column of this name, and the column's index. A measure's own
/// name stands for its first column.
std::pair<const GraphMeasure*, std::size_t> column_named(const GraphRequest& request,
                                                         const std::string& name) {
  for (const GraphMeasure& measure : graph_measures()) {
    if (!measure.rows_are_nodes) continue;
    if (measure.name == name) return {&measure, 0};
    const bool alone = request.measures == std::vector{measure.name};
    for (std::size_t i = 0; i < measure.columns.size(); ++i) {
      if (measure.name == "layout" && i == request.settings.layout.dimensions) break;
      if (measure.columns[i] == name ||
          (alone && !measure.lone_columns.empty() && measure.lone_columns[i] == name))
        return {&measure, i};
    }
  }
  return {};
}

}  // namespace

MeasureList measures_to_run(const GraphRequest& request) {
  MeasureList measures = requested_measures(request);
  if (request.picture) {
    add_once(measures, graph_measure("layout"));
    for (const std::string& name : {request.picture->colour_by, request.picture->size_by}) {
      if (const GraphMeasure* measure = column_named(request, name).first)
        add_once(measures, *measure);
    }
  }
  if (request.positions) std::erase(measures, &graph_measure("layout"));
  return measures;
}

GraphAnalysis::GraphAnalysis(const GraphRequest& request, const GraphInput& input)
    : request_(request), input_(input), measures_(requested_measures(request)) {
  if (request.picture) {
    colour_ = origin_of(request.picture->colour_by, "colour_by");
    size_ = origin_of(request.picture->size_by, "size_by");
    const bool ramp = request.picture->colour_as == measure::NodeColumn::Kind::quantity;
    for (const NodeAttribute* attribute : {size_.attribute, ramp ? colour_.attribute : nullptr}) {
      if (attribute == nullptr) continue;
      require_plan(
          holds_numbers(*attribute),
          fmt::format("a size or a ramp needs numbers, but the attribute \"{}\" has other values",
                      base::printable(attribute->name)));
    }
  }
  if (request.picture || request.positions) add_once(measures_, graph_measure("layout"));
  require_plan(
      request.source || std::ranges::count(measures_, &graph_measure("distances")) == 0,
      fmt::format("distances needs a node to start from: give {}", base::option("source", "NODE")));
}

GraphAnalysis::Origin GraphAnalysis::origin_of(const std::string& name, const std::string& option) {
  const auto [measure, column] = column_named(request_, name);
  // What the file says comes before a measure that nobody asked for, so that a saved table can be
  // drawn without computing it again.
  const NodeAttribute* const attribute = attribute_named(input_.file, name);
  if (attribute != nullptr && (measure == nullptr || !is_requested(*measure)))
    return {.attribute = attribute};
  if (measure != nullptr) {
    add_once(measures_, *measure);
    return {measure, column};
  }
  std::vector<std::string> choices;
  for (const NodeAttribute& other : input_.file.attributes)
    choices.push_back(base::printable(other.name));
  for (const GraphMeasure& other : graph_measures()) {
    if (other.rows_are_nodes && other.name != "layout")
      choices.insert(choices.end(), other.columns.begin(), other.columns.end());
  }
  require_plan(name == "none",
               fmt::format("{}: there is no column or attribute \"{}\"; choose from {} or none",
                           base::option(option), base::printable(name), fmt::join(choices, ", ")));
  return {};
}

bool GraphAnalysis::is_requested(const GraphMeasure& measure) const {
  return std::ranges::count(request_.measures, measure.name) > 0;
}

}  // namespace gpuassay::workflow
