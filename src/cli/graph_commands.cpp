// The commands `graph` and `calibrate`.
#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "cli/terminal_front.hpp"
#include "report/graph_summary.hpp"
#include "report/node_csv.hpp"
#include "report/picture.hpp"

namespace gpuassay::cli {
namespace {

/// Renders the CSV, and any picture that was asked for. Each document is named after its flag.
void render(const GraphArguments& arguments, const workflow::GraphAnswer& answer,
            const GraphFile& file, const workflow::AppendToDocument& append) {
  const auto name_of = [&](std::size_t node) { return file.names[node]; };
  const measure::NodeTable& table = answer.table;
  for (std::string& piece :
       report::node_csv(table, name_of, arguments.top.value_or(table.order.size())))
    append("--out", std::move(piece));
  if (answer.ranks.empty()) return;
  const report::Drawing drawing{std::get<0>(table.columns[0]),
                                std::get<0>(table.columns[1]),
                                answer.ranks,
                                name_of,
                                file.edges.sources,
                                file.edges.targets};
  if (arguments.files.at("--svg")) append("--svg", report::svg(drawing));
  if (arguments.files.at("--png")) append("--png", report::png(drawing));
}

/// Runs the job, and prints its warnings once the progress bar is gone, even if the job fails.
std::optional<workflow::GraphResult> analyze(const workflow::GraphRequest& request,
                                             const Hooks& hooks) {
  std::vector<std::string> warnings;
  const auto collect = [&](const std::string& warning) { warnings.push_back(warning); };
  std::optional<workflow::GraphResult> result;
  const std::optional<Error> failure = workflow::error_from([&] {
    result = workflow::analyze_graph(request, terminal_front(hooks, {.on_warning = collect}));
  });
  std::ranges::for_each(warnings, warn);
  if (failure) throw Error(*failure);
  return result;
}

int interrupted() {
  complain("interrupted");
  return exit_done;
}

}  // namespace

int graph_command(const GraphArguments& arguments, const Hooks& hooks) {
  workflow::GraphRequest request = arguments.request;
  request.for_picture = arguments.files.at("--svg") || arguments.files.at("--png");
  request.render = std::bind_front(render, std::cref(arguments));
  FileTargets files = arguments.files;
  if (!files["--out"] &&
      std::ranges::none_of(files, [](const auto& file) { return file.second == "-"; }))
    files["--out"] = "-";
  const Output output = output_protecting_inputs(
      {request.file, request.personalize.value_or(""), request.pin.value_or(""),
       request.reading.nodes.value_or("").string()},
      files);

  std::optional<workflow::GraphResult> result = analyze(request, hooks);
  if (!result) return interrupted();
  complain(report::graph_summary(result->summary, result->outcome));
  if (!result->failure.empty()) {
    complain(result->failure);
    return exit_no;
  }
  result->documents["--json"] = to_text(result->summary);
  Forms forms;
  for (auto& document : result->documents)
    forms[document.first] = [&document] { return std::move(document.second); };
  return output.try_deliver("", forms);
}

int calibrate_command(const CalibrateArguments& arguments, const Hooks& hooks) {
  const Output output(arguments.json);
  const std::optional<Json> found = workflow::calibrate(arguments.request, terminal_front(hooks));
  if (!found) return interrupted();
  return output.deliver(report::calibration_table(*found, style_for(stdout)), *found);
}

}  // namespace gpuassay::cli
