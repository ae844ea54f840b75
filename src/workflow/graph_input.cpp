#include "workflow/graph_input.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/escape.hpp"
#include "base/options.hpp"
#include "graph/files/read.hpp"

namespace gpuassay::workflow {
namespace {

[[noreturn]] void refuse_setting(const std::string& option, const std::string& cause) {
  throw Error(ErrorCode::invalid_argument, base::option(option) + ": " + cause);
}

std::string in_quotes(const std::string& name) { return '"' + base::printable(name) + '"'; }

std::size_t source_named(const GraphFile& file, const std::string& name) {
  for (std::size_t node = 0; node < file.names.size(); ++node) {
    if (file.names[node] == name) return node;
  }
  const NodeAttribute* const labels = attribute_named(file, "label");
  const auto labelled =
      labels == nullptr || name.empty() ? 0 : std::ranges::count(labels->values, name);
  if (labelled == 1) return std::ranges::find(labels->values, name) - labels->values.begin();
  if (labelled > 1)
    refuse_setting("source", fmt::format("{} nodes have the label {}, so give the node's id",
                                         labelled, in_quotes(name)));
  refuse_setting(
      "source",
      "the graph has no node " + in_quotes(name) +
          (file.names.size() > 0 ? "; its first node is " + in_quotes(file.names[0]) : ""));
}

std::vector<float> positions_in_attributes(const GraphFile& file, unsigned dimensions) {
  std::vector<float> positions(file.names.size() * dimensions);
  for (unsigned axis = 0; axis < dimensions; ++axis) {
    const std::string name = std::array{"x", "y", "z"}.at(axis);
    const NodeAttribute* const attribute = attribute_named(file, name);
    if (attribute == nullptr)
      refuse_setting("positions", "the graph's nodes have no attribute " + in_quotes(name));
    const std::vector<float> values = measure::numbers_of({name, attribute->values});
    for (std::size_t node = 0; node < values.size(); ++node)
      positions[node * dimensions + axis] = values[node];
  }
  return positions;
}

/// `values` is empty, or has equally many elements for each node. Keeps those of component 0.
template <class Value>
void keep_component_0(std::vector<Value>& values, const std::vector<std::uint32_t>& component) {
  const std::size_t each = values.size() / component.size();
  std::vector<Value> kept;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (component[i / each] == 0) kept.push_back(std::move(values[i]));
  }
  values = std::move(kept);
}

}  // namespace

void GraphInput::read_node_settings(const GraphRequest& request) {
  const unsigned dimensions = settings.layout.dimensions;
  const auto positions_in = [&](const std::string& path) {
    return path == request.file
               ? positions_in_attributes(file, dimensions)
               : graph::read_positions(request.files, path, file.names, dimensions);
  };
  settings.unweighted = request.reading.unweighted;
  if (request.source) settings.source = source_named(file, *request.source);
  if (request.personalize)
    settings.personalization =
        graph::read_personalization(request.files, *request.personalize, file.names);
  if (request.start) settings.layout.start = positions_in(*request.start);
  if (request.pin) settings.pins = positions_in(*request.pin);
  if (request.positions) positions = positions_in(*request.positions);
}

// The library's largest_component would not do, since the names, the attributes and the list of
// edges with its repeats are on the host, and have to be cut down as well.
Graph GraphInput::keep_largest_component(const GraphRequest& request, const Graph& whole) {
  const Components found = components(whole);
  if (found.count <= 1) return whole;
  const std::vector<std::uint32_t> component = whole.context().download(found.labels);
  if (request.source && component[settings.source] != 0)
    refuse_setting("source", in_quotes(*request.source) + " is not in the largest component");

  NodeNames names;
  std::vector<std::uint32_t> renumbered(component.size());
  for (std::size_t node = 0; node < component.size(); ++node) {
    renumbered[node] = static_cast<std::uint32_t>(names.size());
    if (component[node] == 0) names.push_back(file.names[node]);
  }
  EdgeList& edges = file.edges;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    if (component[edges.sources[i]] != 0) continue;
    edges.sources[kept] = renumbered[edges.sources[i]];
    edges.targets[kept] = renumbered[edges.targets[i]];
    if (!edges.weights.empty()) edges.weights[kept] = edges.weights[i];
    ++kept;
  }
  edges.nodes = names.size();
  edges.sources.resize(kept);
  edges.targets.resize(kept);
  if (!edges.weights.empty()) edges.weights.resize(kept);
  file.names = std::move(names);

  for (NodeAttribute& attribute : file.attributes) keep_component_0(attribute.values, component);
  for (std::vector<float>* values :
       {&settings.personalization, &settings.layout.start, &settings.pins, &positions})
    keep_component_0(*values, component);
  settings.source = renumbered[settings.source];
  if (request.personalize && std::ranges::max(settings.personalization) == 0)
    refuse_setting("personalize", "no node of the largest component has a weight over 0");
  return {whole.context(), edges};
}

void GraphInput::require_all_positions(const GraphRequest& request) const {
  const auto lacking =
      std::ranges::find_if_not(positions, [](float x) { return std::isfinite(x); });
  if (lacking == positions.end()) return;
  const std::size_t node = (lacking - positions.begin()) / settings.layout.dimensions;
  refuse_setting(
      "positions",
      fmt::format("node {} has no position in {}; use {} to lay out the nodes that have none{}",
                  in_quotes(file.names[node]), base::printable(request.positions.value_or("")),
                  base::option("pin"),
                  request.largest_component ? ""
                                            : ", or " + base::option("largest_component") +
                                                  " if the positions were made with it"));
}

}  // namespace gpuassay::workflow
