#include "workflow/graph.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/parallel.hpp"
#include "graph/files/read.hpp"
#include "graph/files/write.hpp"
#include "graph/store.hpp"
#include "workflow/graph_analysis.hpp"
#include "workflow/graph_input.hpp"

namespace gpuassay::workflow {
namespace {

/// Tells the job which stage the task is at, and notes how long each stage takes.
class Stages {
 public:
  explicit Stages(const Channel& channel) : channel_(channel) {}

  void begin(const std::string& stage) {
    const auto now = std::chrono::steady_clock::now();
    if (!stage_.empty()) seconds[stage_] = measure::Seconds(now - began_).count();
    stage_ = stage;
    began_ = now;
    part_began_ = now;
    part_.clear();
    channel_.send({{"stage", stage}});
  }

  /// Starts a part of the stage, such as one measure.
  void begin_part(const std::string& part) {
    part_ = part + " ";
    part_began_ = std::chrono::steady_clock::now();
    advance({}, "");
  }

  /// `share` is how much of the stage or its part is done, if that is known.
  void advance(std::optional<double> share, const std::string& detail) const {
    Json message{{"stage", stage_}, {"detail", part_ + detail}};
    if (share && *share > 0) {
      const measure::Seconds spent = std::chrono::steady_clock::now() - part_began_;
      message["left"] = spent.count() * (1 / *share - 1);
    }
    channel_.send(message);
  }

  Json seconds = Json::object();

 private:
  const Channel& channel_;
  std::string stage_;
  std::chrono::steady_clock::time_point began_;
  std::string part_;
  std::chrono::steady_clock::time_point part_began_;
};

graph::ShaderNeeds shaders_for(const GraphRequest& request) {
  graph::ShaderNeeds needs;
  for (const GraphMeasure* measure : measures_to_run(request)) {
    if (measure->weight != GraphMeasure::Weight::strength || measure->name == "communities")
      continue;
    needs.sparse_products = true;
    needs.sorting_scores |= measure->name != "layout";
  }
  return needs;
}

/// Opens the device and compiles the request's largest shaders in the background, while the file is
/// read.
class DeviceOpener {
 public:
  DeviceOpener(const GraphRequest& request, const Host& host)
      : opening_([&, this] {
          const Context& context = context_.emplace_back(host.open(request.adapter));
          graph::precompile(context, shaders_for(request));
          context.self_check();
        }) {}

  bool is_done() const { return opening_.is_done(); }

  /// Waits, and throws if the device cannot be opened.
  const Context& context() const {
    opening_.finish();
    return context_.front();
  }

 private:
  std::vector<Context> context_;
  base::BackgroundWork opening_;
};

GraphFile read_file(const GraphRequest& request, const DeviceOpener& device, const Stages& stages) {
  ReadOptions options = request.reading;
  options.allow_negative_weights =
      std::ranges::all_of(measures_to_run(request), [&](const GraphMeasure* measure) {
        return measure->accepts_negative_weights(request.settings);
      });
  options.on_progress = [&](const ReadProgress& progress) {
    stages.advance(progress.share, request.file);
    // A small file is read to its end first, so that its errors are reported even with no device.
    if (progress.edges > 1 << 20 && device.is_done())
      Graph::require_room(device.context(), 0, progress.edges);
  };
  return graph::read_matrix(request.files, request.file, options, true);
}

void write_documents(const GraphRequest& request, GraphAnalysis& analysis, GraphFile& file,
                     const Channel& channel) {
  const GraphSink sink{[&](const std::string& name, std::string bytes) {
                         channel.send({{"document", name}, {payload_key, std::move(bytes)}});
                       },
                       [&](const std::string& warning) { channel.send({{"warning", warning}}); }};
  analysis.keep_found_edges(file.edges);
  request.render(analysis.findings(), file, sink);
  if (request.graphml || request.gexf) analysis.add_as_attributes(file);
  if (request.graphml) sink.append("graphml", graph::graph_xml(file, graph::XmlFormat::graphml));
  if (request.gexf) sink.append("gexf", graph::graph_xml(file, graph::XmlFormat::gexf));
}

void read_and_analyze(const GraphRequest& request, const Host& host, const Channel& channel) {
  const auto warn = [&](const std::string& warning) { channel.send({{"warning", warning}}); };
  Stages stages(channel);
  stages.begin("reading");
  const DeviceOpener device(request, host);
  GraphInput input{read_file(request, device, stages), request.settings};
  GraphFile& file = input.file;
  std::ranges::for_each(file.warnings, warn);
  input.read_node_settings(request);
  GraphAnalysis analysis(request, input);
  stages.begin("opening");
  const Context& context = device.context();
  stages.begin("building");
  Graph graph(context, file.edges);
  if (graph.repeated_edges() > 0 && file.edges.repeats == Repeats::keep_last) {
    warn(fmt::format("{} repeated edge{} once, with the last weight", graph.repeated_edges(),
                     graph.repeated_edges() == 1 ? " counts" : "s count"));
  }
  const std::size_t nodes_in_file = graph.nodes();
  if (request.largest_component) graph = input.keep_largest_component(request, graph);
  input.require_all_positions(request);
  // Freeing a large edge list takes a while, so it is done in the background.
  EdgeList unused =
      request.picture || request.graphml || request.gexf ? EdgeList() : std::move(file.edges);
  const base::BackgroundWork freeing([&] { unused = {}; });
  if (base::thread_count() == 1) freeing.finish();

  stages.begin("computing");
  const GraphAnswer found = analysis.run(graph, [&](const std::string& measure) -> GraphProgress {
    stages.begin_part(measure);
    return std::bind_front(&Stages::advance, &stages);
  });
  std::ranges::for_each(found.warnings, warn);
  stages.begin("writing");
  if (found.failure.empty()) write_documents(request, analysis, file, channel);
  stages.begin("");
  Json summary{{"format", "gpuassay-graph"},
               {"version", 1},
               {"algorithm", fmt::to_string(fmt::join(request.measures, ","))},
               {"adapter", context.adapter()},
               {"nodes", graph.nodes()},
               {"edges", graph.edges()},
               {"repeated_edges", graph.repeated_edges()}};
  if (request.largest_component) summary["nodes_in_file"] = nodes_in_file;
  summary.update(found.facts);
  summary["seconds"] = stages.seconds;
  channel.send({{"summary", summary}, {"outcome", found.outcome}, {"failure", found.failure}});
  channel.finish();
}

}  // namespace

std::optional<GraphResult> analyze_graph(const GraphRequest& request, const Front& front) {
  // This refuses a bad list of measures before any device is opened.
  measures_to_run(request);
  std::optional<GraphResult> result;
  std::map<std::string, std::string> documents;
  std::string stage = "reading";
  const auto receive = [&](const Json& message) {
    if (message.contains("document"))
      documents[message["document"]] += message[payload_key].get_ref<const std::string&>();
    if (message.contains("warning")) front.events.on_warning(message["warning"]);
    if (message.contains("summary"))
      result = {message["summary"], message["outcome"], message["failure"], std::move(documents)};
    if (!message.contains("stage")) return;
    message["stage"].get_to(stage);
    Progress progress{stage + " " + message.value("detail", "")};
    if (message.contains("left"))
      progress.time_left = measure::Seconds(message["left"].get<double>());
    front.events.on_progress(progress);
  };
  const std::optional<Error> failure = front.run(
      {.work = [&](const Channel& channel) { read_and_analyze(request, front.host, channel); },
       .receive = receive,
       // Only the device can hang. A pipe or a large picture may be as slow as it likes.
       .timeout =
           [&] {
             return stage == "reading" || stage == "writing" ? measure::Seconds::max()
                                                             : request.timeout;
           }});
  if (failure && failure->code() == ErrorCode::too_large) {
    const std::string cause = failure->what();
    throw Error(ErrorCode::invalid_argument,
                cause.starts_with(request.file) ? cause : request.file + ": " + cause);
  }
  if (failure) throw Error(*failure);
  return result;
}

}  // namespace gpuassay::workflow
