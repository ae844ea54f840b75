// Saves the Graph view's table, picture or graph, with the writers that the command uses.
#include "bindings/assay/explorer/explored.hpp"
#include "graph/files/write.hpp"
#include "report/node_csv.hpp"
#include "report/picture.hpp"
#include "workflow/answers/answers.hpp"

namespace gpuassay::bindings {
namespace {

void append_to_saved(std::string_view bytes) { host::call("appendToSaved", host::place_of(bytes)); }

std::string picture_of(const Explored& open, const measure::NodeTable& positions, bool as_png,
                       bool labelled) {
  const std::vector<float> x = measure::numbers_of(positions.columns[0]);
  const std::vector<float> y = measure::numbers_of(positions.columns[1]);
  const std::vector<float> sizes =
      open.size ? measure::numbers_of(*open.size) : std::vector<float>();
  report::Drawing drawing{x,
                          y,
                          [&](std::size_t node) { return workflow::label_of(open.file, node); },
                          open.file.edges.sources,
                          open.file.edges.targets,
                          open.colour ? report::colouring_of(*open.colour) : report::Colouring(),
                          sizes,
                          open.size ? open.size->name : ""};
  if (!labelled) drawing.options.labels = 0;
  return as_png ? report::png(drawing) : report::svg(drawing);
}

Value save_graph(const Value& arguments) {
  const Explored& open = explored();
  const auto format = Options(arguments).get<std::string>("format");
  report_work("saving");
  const measure::NodeTable positions = workflow::position_table(explored_layout().positions(), 2);
  if (format == "png" || format == "svg") {
    append_to_saved(
        picture_of(open, positions, format == "png", Options(arguments).get<bool>("labels")));
    return {};
  }

  measure::NodeTable table{open.columns, open.order};
  std::ranges::copy(positions.columns, std::back_inserter(table.columns));
  if (format == "csv") {
    workflow::add_label_column(table, open.file);
    const auto name_of = [&](std::size_t node) { return open.file.names[node]; };
    std::ranges::for_each(report::node_csv(table, name_of, table.order.size()), append_to_saved);
    return {};
  }
  GraphFile file = open.file;
  for (const measure::NodeColumn& column : table.columns)
    file.attributes.push_back(workflow::as_attribute(column, file.names));
  append_to_saved(graph::graph_xml(
      file, format == "gexf" ? graph::XmlFormat::gexf : graph::XmlFormat::graphml));
  return {};
}

}  // namespace

Methods saving_methods() { return {{"saveGraph", save_graph}}; }

}  // namespace gpuassay::bindings
