// The JavaScript library's readers and writer of graph files, which need no device.
#include "bindings/edge_list.hpp"
#include "bindings/reading.hpp"
#include "graph/files/read.hpp"
#include "graph/files/write.hpp"

namespace gpuassay::bindings {
namespace {

/// In the order of NodeAttribute::Type.
const std::initializer_list<std::string_view> attribute_types{"text", "integer", "real", "boolean"};

Value read_graph_file(const Value& arguments) {
  ReadOptions options = read_options_of(arguments);
  options.on_progress = [](const ReadProgress& progress) {
    notify({{"share", progress.share.value_or(0)}, {"edges", progress.edges}});
  };
  const graph::MatrixFile file =
      graph::read_matrix(files_of(arguments), name_of(arguments), options, true);
  Value reply{{"nodes", file.edges.nodes},
              {"sources", host::attach(file.edges.sources)},
              {"targets", host::attach(file.edges.targets)},
              {"weights", host::attach(file.edges.weights)},
              {"undirected", file.edges.undirected},
              {"repeats", file.edges.repeats == Repeats::add ? "add" : "keepLast"},
              {"names", Value::array()},
              {"attributes", Value::array()},
              {"warnings", Value::array()}};
  for (std::size_t node = 0; node < file.names.size(); ++node)
    reply["names"].push_back(file.names[node]);
  for (const auto& [name, type, values] : file.attributes) {
    reply["attributes"].push_back({{"name", name},
                                   {"type", attribute_types.begin()[static_cast<int>(type)]},
                                   {"values", values}});
  }
  for (const std::string& warning : file.warnings)
    reply["warnings"].push_back(with_properties_named(warning));
  return reply;
}

NodeNames names_of(const Value& arguments) {
  NodeNames names;
  for (const std::string& name : Options(arguments).get<std::vector<std::string>>("names"))
    names.push_back(name);
  return names;
}

Value read_weights_file(const Value& arguments) {
  return host::attach(
      graph::read_personalization(files_of(arguments), name_of(arguments), names_of(arguments)));
}

Value read_positions_file(const Value& arguments) {
  const auto dimensions = Options(arguments).get<unsigned>("dimensions");
  if (dimensions != 2 && dimensions != 3) Options::refuse("dimensions", "2 or 3");
  return host::attach(graph::read_positions(files_of(arguments), name_of(arguments),
                                            names_of(arguments), dimensions));
}

Value write_graph_file(const Value& arguments) {
  const Options given(arguments);
  if (!given.has("format")) Options::refuse("format", "given");
  if (!given.has("edges")) Options::refuse("edges", "given");
  graph::XmlFormat format{};
  given.read("format", format, {"graphml", "gexf"});
  GraphFile file;
  file.edges = edge_list_of(arguments["edges"]);
  file.names = given.has("names") ? names_of(arguments) : NodeNames(file.edges.nodes);
  for (const Value& described : arguments.at("attributes")) {
    const Options fields(described);
    NodeAttribute& attribute = file.attributes.emplace_back();
    attribute.name = fields.get<std::string>("name");
    fields.read("type", attribute.type, attribute_types).read("values", attribute.values);
  }
  return host::attach(graph::graph_xml(file, format));
}

}  // namespace

Methods methods() {
  return {{"readGraph", read_graph_file},
          {"readPersonalization", read_weights_file},
          {"readPositions", read_positions_file},
          {"writeGraph", write_graph_file}};
}

}  // namespace gpuassay::bindings
