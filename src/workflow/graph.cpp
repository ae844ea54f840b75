#include "workflow/graph.hpp"

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "graph/files/read.hpp"
#include "graph/store.hpp"
#include "workflow/graph_answer.hpp"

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
    channel_.send({{"stage", stage}});
  }

  /// `share` is how much of the stage is done, if that is known.
  void advance(std::optional<double> share, const std::string& detail) const {
    Json message{{"stage", stage_}, {"detail", detail}};
    if (share && *share > 0) {
      const measure::Seconds spent = std::chrono::steady_clock::now() - began_;
      message["left"] = spent.count() * (1 / *share - 1);
    }
    channel_.send(message);
  }

  Json seconds = Json::object();

 private:
  const Channel& channel_;
  std::string stage_;
  std::chrono::steady_clock::time_point began_;
};

/// Degrees and components depend only on which arcs exist.
bool ignores_weights(const GraphRequest& request) {
  return request.algorithm == "degree" || request.algorithm == "components";
}

/// Opens the device and compiles the request's largest shaders in the background, while the file is
/// read.
class DeviceOpener {
 public:
  DeviceOpener(const GraphRequest& request, const Host& host)
      : opening_([&, this] {
          const Context& context = context_.emplace_back(host.open(request.adapter));
          const bool scores = !ignores_weights(request) && request.algorithm != "layout";
          graph::precompile(
              context, {.sparse_products = !ignores_weights(request), .sorting_scores = scores});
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
  options.allow_negative_weights = ignores_weights(request);
  options.on_progress = [&](const ReadProgress& progress) {
    stages.advance(progress.share, request.file);
    // A small file is read to its end first, so that its errors are reported even with no device.
    if (progress.edges > 1 << 20 && device.is_done())
      Graph::require_room(device.context(), 0, progress.edges);
  };
  return graph::read_matrix(request.files, request.file, options, true);
}

void read_and_analyze(const GraphRequest& request, const Host& host, const Channel& channel) {
  Stages stages(channel);
  stages.begin("reading");
  const DeviceOpener device(request, host);
  GraphFile file = read_file(request, device, stages);
  stages.begin("opening");
  const Context& context = device.context();
  stages.begin("building");
  const Graph graph(context, file.edges);
  if (graph.repeated_edges() > 0 && file.edges.repeats == Repeats::keep_last) {
    file.warnings.push_back(fmt::format("{} repeated edge{} once, with the last weight",
                                        graph.repeated_edges(),
                                        graph.repeated_edges() == 1 ? " counts" : "s count"));
  }
  for (const std::string& warning : file.warnings) channel.send({{"warning", warning}});
  // Freeing a large edge list takes a while, so it is done in the background.
  EdgeList unused = request.for_picture ? EdgeList() : std::move(file.edges);
  const base::BackgroundWork freeing([&] { unused = {}; });
  if (base::thread_count() == 1) freeing.finish();

  stages.begin("computing");
  const GraphAnswer answer = run_algorithm(request, graph, file, [&](std::size_t iterations) {
    stages.advance({}, fmt::format("iteration {}", iterations));
  });
  stages.begin("writing");
  if (answer.failure.empty()) {
    request.render(answer, file, [&](const std::string& name, std::string bytes) {
      channel.send({{"document", name}, {payload_key, std::move(bytes)}});
    });
  }
  stages.begin("");
  Json summary{{"format", "gpuassay-graph"},
               {"version", 1},
               {"algorithm", request.algorithm},
               {"adapter", context.adapter()},
               {"nodes", graph.nodes()},
               {"edges", graph.edges()},
               {"repeated_edges", graph.repeated_edges()}};
  summary.update(measure::write_fields(answer.facts));
  summary["seconds"] = stages.seconds;
  channel.send({{"summary", summary}, {"outcome", answer.outcome}, {"failure", answer.failure}});
  channel.finish();
}

}  // namespace

std::optional<GraphResult> analyze_graph(const GraphRequest& request, const Front& front) {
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
       // Only the device can hang. A pipe may be as slow as it likes.
       .timeout = [&] { return stage == "reading" ? measure::Seconds::max() : request.timeout; }});
  if (failure && failure->code() == ErrorCode::too_large) {
    const std::string cause = failure->what();
    throw Error(ErrorCode::invalid_argument,
                cause.starts_with(request.file) ? cause : request.file + ": " + cause);
  }
  if (failure) throw Error(*failure);
  return result;
}

}  // namespace gpuassay::workflow
