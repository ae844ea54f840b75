#include "workflow/graph_analysis.hpp"

#include "workflow/answers/answers.hpp"

namespace gpuassay::workflow {

using measure::NodeColumn;

GraphAnswer GraphAnalysis::answer_of(const GraphMeasure& measure, const Graph& graph,
                                     const GraphProgress& progress) const {
  const bool is_layout = measure.name == "layout";
  if (is_layout && request_.positions)
    return {.table = position_table(input_.positions, input_.settings.layout.dimensions),
            .outcome = "saved positions"};
  if (is_layout || is_requested(measure)) return measure.run(graph, input_.settings, progress);
  // A limit that is meant for the layout must not make the picture's PageRank fail.
  GraphSettings settings = input_.settings;
  settings.tolerance.reset();
  settings.max_iterations.reset();
  return measure.run(graph, settings, progress);
}

GraphAnswer GraphAnalysis::run(const Graph& graph,
                               const std::function<GraphProgress(const std::string&)>& on_measure) {
  GraphAnswer all;
  Json facts_by_measure = Json::object();
  for (const GraphMeasure* measure : measures_) {
    GraphAnswer answer = answer_of(*measure, graph, on_measure(measure->name));
    const std::string heading = measures_.size() > 1 ? measure->name + ": " : "";
    if (request_.measures.size() == 1 && is_requested(*measure)) all.facts = answer.facts;
    facts_by_measure[measure->name] = answer.facts;
    if (!answer.outcome.empty())
      all.outcome += (heading.empty() ? "" : "\n") + heading + answer.outcome;
    for (const std::string& warning : answer.warnings) {
      if (std::ranges::count(all.warnings, warning) == 0) all.warnings.push_back(warning);
    }
    tables_[measure->name] = std::move(answer.table);
    if (answer.failure.empty()) continue;
    all.failure = heading + answer.failure;
    break;
  }
  all.facts["measures"] = facts_by_measure;
  return all;
}

std::optional<NodeColumn> GraphAnalysis::values_from(const Origin& origin) const {
  if (origin.attribute != nullptr) return as_column(*origin.attribute);
  if (origin.measure == nullptr) return {};
  const NodeColumn& column = tables_.at(origin.measure->name).columns.at(origin.column);
  if (column.kind != NodeColumn::Kind::node) return column;
  return NodeColumn{column.name, as_attribute(column, input_.file.names).values,
                    NodeColumn::Kind::category};
}

GraphFindings GraphAnalysis::findings() const {
  GraphFindings made{tables_.at(request_.measures.front())};
  std::vector<NodeColumn>& columns = made.table.columns;
  const std::vector<std::string>& lone_columns = measures_.front()->lone_columns;
  for (std::size_t i = 0; request_.measures.size() == 1 && i < lone_columns.size(); ++i)
    columns[i].name = lone_columns[i];
  for (const std::string& name : std::span(request_.measures).subspan(1))
    std::ranges::copy(tables_.at(name).columns, std::back_inserter(columns));
  if (made.table.rows_are_nodes) add_label_column(made.table, input_.file);

  if (!request_.picture) return made;
  const std::vector<NodeColumn>& axes = tables_.at("layout").columns;
  made.picture = {measure::numbers_of(axes[0]), measure::numbers_of(axes[1]), values_from(colour_),
                  values_from(size_)};
  if (std::optional<NodeColumn>& colour = made.picture->colour)
    colour->kind = request_.picture->colour_as.value_or(colour->kind);
  return made;
}

void GraphAnalysis::keep_found_edges(EdgeList& edges) const {
  const auto forest = tables_.find("spanning-forest");
  if (forest == tables_.end()) return;
  const std::vector<NodeColumn>& columns = forest->second.columns;
  edges = {input_.file.names.size(), std::get<std::vector<std::uint32_t>>(columns[0].values),
           std::get<std::vector<std::uint32_t>>(columns[1].values), measure::numbers_of(columns[2]),
           true};
}

void GraphAnalysis::add_as_attributes(GraphFile& file) const {
  for (const GraphMeasure* measure : measures_) {
    if (!measure->rows_are_nodes) continue;
    for (const NodeColumn& column : tables_.at(measure->name).columns)
      file.attributes.push_back(as_attribute(column, file.names));
  }
}

}  // namespace gpuassay::workflow
