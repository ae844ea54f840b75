#include <fmt/format.h>
#include <fmt/ranges.h>

#include <future>

#include "cli/exit_code.hpp"
#include "cli/graph_answers.hpp"
#include "cli/isolate.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "graph/store.hpp"
#include "os/os.hpp"

namespace gpuassay::cli {
namespace {

using measure::Seconds;

/// Tells the parent what the child is at, and notes how long each stage takes.
class Stages {
 public:
  explicit Stages(const Send& send) : send_(send) {}

  void begin(const std::string& stage) {
    const auto now = std::chrono::steady_clock::now();
    if (!stage_.empty()) seconds[stage_] = Seconds(now - began_).count();
    stage_ = stage;
    began_ = now;
    send_({{"stage", stage}});
  }

  void advance(std::optional<double> share, const std::string& detail) const {
    Json message{{"stage", stage_}, {"detail", detail}};
    if (share.value_or(0) > 0)
      message["left"] =
          Seconds(std::chrono::steady_clock::now() - began_).count() * (1 / share.value_or(1) - 1);
    send_(message);
  }

  Json seconds = Json::object();

 private:
  const Send& send_;
  std::string stage_;
  std::chrono::steady_clock::time_point began_;
};

GraphFile read_while_opening(const GraphRequest& request, const std::shared_future<Context>& device,
                             const Stages& stages) {
  ReadOptions options = request.reading;
  options.allow_negative_weights =
      request.algorithm == "degree" || request.algorithm == "components";
  options.on_progress = [&](const ReadProgress& progress) {
    stages.advance(progress.share, request.file);
    // A small file is read to its end first, so that its own faults are told even with no device.
    if (progress.edges > 1 << 20 && device.wait_for(Seconds(0)) == std::future_status::ready)
      Graph::require_room(device.get(), 0, progress.edges);
  };
  return read_graph(request.file, options);
}

void analyze_in_child(const GraphRequest& request, const Hooks& hooks, const Send& send) {
  Stages stages(send);
  stages.begin("reading");
  const std::shared_future<Context> device = std::async(std::launch::async, [&] {
    Context context({request.adapter, hooks.rewrite_shader});
    graph::precompile(context);
    context.self_check();
    return context;
  });
  GraphFile file = read_while_opening(request, device, stages);
  stages.begin("opening");
  const Context& context = device.get();
  stages.begin("building");
  const Graph graph(context, file.edges);
  if (graph.repeated_edges() > 0 && file.edges.repeats == Repeats::keep_last) {
    file.warnings.push_back(fmt::format("{} repeated edge{} once, with the last weight",
                                        graph.repeated_edges(),
                                        graph.repeated_edges() == 1 ? " counts" : "s count"));
  }
  for (const std::string& warning : file.warnings) send({{"warning", warning}});
  // Giving back so much memory takes a while.
  [[maybe_unused]] const auto freeing = std::async(std::launch::async, [&] {
    if (!request.draws()) file.edges = {};
  });

  stages.begin("computing");
  const Answer found = answer(request, graph, file, [&](std::size_t iterations) {
    stages.advance({}, fmt::format("iteration {}", iterations));
  });
  stages.begin("writing");
  if (found.failure.empty()) {
    for (std::string& piece : csv_of(found, file.names, request.top.value_or(graph.nodes())))
      send({{"form", "--out"}, {payload, std::move(piece)}});
  }
  for (const auto& [flag, picture] : found.pictures) send({{"form", flag}, {payload, picture}});
  stages.begin("");
  Json summary{{"format", "gpuassay-graph"},
               {"version", 1},
               {"algorithm", request.algorithm},
               {"adapter", context.adapter()},
               {"nodes", graph.nodes()},
               {"edges", graph.edges()},
               {"repeated_edges", graph.repeated_edges()}};
  summary.update(measure::write_fields(found.facts));
  summary["seconds"] = stages.seconds;
  send({{"summary", summary}, {"outcome", found.outcome}, {"failure", found.failure}});
  end_child();
}

std::string summary_text(const Json& summary, const std::string& outcome) {
  const AdapterInfo adapter = summary["adapter"];
  std::vector<std::string> stages;
  for (const auto& [stage, seconds] : summary["seconds"].items())
    stages.push_back(fmt::format("{} {:.2f} s", stage, seconds.get<double>()));
  return fmt::format(
      "{} nodes, {} edges{}{}, on {}{}\n{}", summary["nodes"].dump(), summary["edges"].dump(),
      outcome.empty() ? "" : ", ", outcome, report::printable(adapter.name),
      adapter.is_software() ? " (software, not a GPU)" : "", fmt::join(stages, ", "));
}

}  // namespace

int analyze_graph(const GraphRequest& request, const Hooks& hooks) {
  FileTargets files = request.files;
  if (!files["--out"] &&
      std::ranges::none_of(files, [](const auto& file) { return file.second == "-"; }))
    files["--out"] = "-";
  for (const auto& [flag, path] : files) {
    if (path)
      require_different(flag, *path,
                        {request.file, request.personalize.value_or(""), request.pin.value_or("")});
  }
  const Output output(files);
  std::map<std::string, std::string> contents;
  std::vector<std::string> warnings;
  Json last;
  std::optional<Error> failure;
  {
    ProgressBar bar;
    Isolated job{.work = [&](const Send& send) { analyze_in_child(request, hooks, send); },
                 .tick = [&] { bar.draw(); }};
    job.receive = [&](const Json& message) {
      if (message.contains("form"))
        contents[message["form"]] += message[payload].get_ref<const std::string&>();
      if (message.contains("warning")) warnings.push_back(message["warning"]);
      if (message.contains("summary")) last = message;
      if (!message.contains("stage")) return;
      // Only the device can hang; a pipe may be as slow as it likes.
      job.timeout = message["stage"] == "reading" ? Seconds::max() : request.timeout;
      bar.update(report::printable(message["stage"].get<std::string>() + " " +
                                   message.value("detail", "")),
                 message.contains("left") ? std::optional(Seconds(message["left"].get<double>()))
                                          : std::nullopt);
    };
    failure = run_isolated(job);
  }
  for (const std::string& warning : warnings) complain("warning: " + report::printable(warning));
  if (failure && failure->code() == ErrorCode::too_large) {
    const std::string cause = failure->what();
    throw Error(ErrorCode::invalid_argument,
                cause.starts_with(request.file) ? cause : request.file + ": " + cause);
  }
  if (failure) throw Error(*failure);
  if (last.is_null()) {
    complain("interrupted");
    return exit_done;
  }

  complain(summary_text(last["summary"], last["outcome"]));
  if (const std::string cause = last["failure"]; !cause.empty()) {
    complain(cause);
    return exit_no;
  }
  contents["--json"] = to_text(last["summary"]);
  Forms forms;
  for (auto& form : contents) forms[form.first] = [&form] { return std::move(form.second); };
  return output.try_deliver("", forms);
}

}  // namespace gpuassay::cli
