// Opening a file or a sample in the Graph view.
#include "base/options.hpp"
#include "bindings/assay/explorer/explored.hpp"
#include "bindings/assay/explorer/sample.hpp"
#include "bindings/assay/explorer/scores.hpp"
#include "bindings/assay/parts.hpp"
#include "bindings/reading.hpp"
#include "graph/files/read.hpp"

namespace gpuassay::bindings {
namespace {

std::optional<Explored>& the_explored() {
  static std::optional<Explored> one;
  return one;
}

/// Names an option as the page's form does, such as “No header” or “Skip: 1”.
std::string as_form_field(const std::string& name, const std::string& value) {
  std::string title = name;
  std::ranges::replace(title, '_', ' ');
  title[0] = static_cast<char>(std::toupper(title[0]));
  return "“" + title + (value.empty() ? "" : ": " + value) + "”";
}

Context open_device(const Value& arguments) {
  report_work("opening the GPU");
  AdapterChoice choice;
  Options(arguments).read("adapter", choice.index_or_name);
  return Context({choice});
}

Value take(const Context& context, GraphFile file) {
  report_work("sorting the edges on the GPU");
  const Explored& opened = the_explored().emplace(context, std::move(file));
  Value reply = choices_for(opened.file);
  reply.update({{"nodes", opened.graph.nodes()},
                {"edges", opened.graph.edges()},
                {"undirected", opened.file.edges.undirected},
                {"warnings", Value::array()}});
  return reply;
}

Value open_sample(const Value& arguments) {
  const Context context = open_device(arguments);
  report_work("generating the sample");
  return take(context, sample_graph(Options(arguments).get<std::string>("sample")));
}

GraphFile read_given(const Value& arguments, const Context& context) {
  ReadOptions options = read_options_of(arguments);
  const std::string name = name_of(arguments);
  options.on_progress = [&](const ReadProgress& progress) {
    Graph::require_room(context, 0, progress.edges);
    report_work("reading " + name, progress.share);
  };
  report_work("reading " + name);
  GraphFile file = graph::read_matrix(files_of(arguments), name, options, true);
  if (file.edges.nodes == 0) throw Error(ErrorCode::invalid_argument, name + ": it has no nodes");
  return file;
}

Value open_graph(const Value& arguments) {
  const Context context = open_device(arguments);
  Value reply = base::naming_options(as_form_field,
                                     [&] { return take(context, read_given(arguments, context)); });
  for (const std::string& warning : explored().file.warnings)
    reply["warnings"].push_back(base::with_options_named(warning, as_form_field));
  return reply;
}

}  // namespace

Explored::Explored(const Context& context, GraphFile read)
    : file(std::move(read)),
      graph(context, file.edges),
      device_styles(context.allocate<NodeStyle>(graph.nodes())),
      device_order(context.allocate<std::uint32_t>(graph.nodes())) {}

Value Explored::named(std::span<const std::uint32_t> nodes) const {
  Value all = Value::array();
  for (const std::uint32_t node : nodes)
    all.push_back({{"node", node}, {"label", workflow::label_of(file, node)}});
  return all;
}

Explored& explored() {
  std::optional<Explored>& one = the_explored();
  if (!one) throw Error(ErrorCode::invalid_argument, "no graph is open");
  return *one;
}

Layout& explored_layout() {
  std::optional<Layout>& made = explored().layout;
  if (!made) throw Error(ErrorCode::invalid_argument, "the graph has no layout");
  return *made;
}

void report_work(const std::string& activity, std::optional<double> share) {
  Value work{{"activity", activity}};
  if (share) work["share"] = *share;
  host::wait_for("reportWork", work);
}

Methods explorer_methods() {
  Methods all{{"openSample", open_sample}, {"openGraph", open_graph}};
  all.merge(moving_methods());
  all.merge(node_methods());
  all.merge(look_methods());
  all.merge(saving_methods());
  return all;
}

}  // namespace gpuassay::bindings
