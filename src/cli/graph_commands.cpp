// The commands `graph` and `calibrate`.
#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "cli/terminal_front.hpp"
#include "report/graph_summary.hpp"
#include "report/node_csv.hpp"
#include "report/picture.hpp"

namespace gpuassay::cli {
namespace {

void render_pictures(const GraphArguments& arguments, const workflow::PictureColumns& columns,
                     const GraphFile& file, const workflow::GraphSink& sink) {
  const std::vector<float> sizes =
      columns.size ? measure::numbers_of(*columns.size) : std::vector<float>();
  const report::Drawing drawing{
      .x = columns.x,
      .y = columns.y,
      .name = [&](std::size_t node) { return workflow::label_of(file, node); },
      .sources = file.edges.sources,
      .targets = file.edges.targets,
      .colouring = columns.colour ? report::colouring_of(*columns.colour) : report::Colouring(),
      .sizes = sizes,
      .sizes_title = columns.size ? columns.size->name : "",
      .options = arguments.picture};
  const auto warn_of_glyph = [&](const std::string& text) {
    sink.warn("the PNG's font lacks a character of \"" + report::printable(text) +
              "\", and shows a box; an SVG uses its viewer's fonts");
  };
  if (arguments.files.at("--svg")) sink.append("svg", report::svg(drawing));
  if (arguments.files.at("--png")) sink.append("png", report::png(drawing, warn_of_glyph));
}

/// Renders the CSV, and any picture that was asked for. Each document is named after its flag.
void render(const GraphArguments& arguments, const workflow::GraphFindings& findings,
            const GraphFile& file, const workflow::GraphSink& sink) {
  const auto name_of = [&](std::size_t node) { return file.names[node]; };
  for (std::string& piece : report::node_csv(findings.table, name_of,
                                             arguments.top.value_or(findings.table.order.size())))
    sink.append("out", std::move(piece));
  if (findings.picture) render_pictures(arguments, *findings.picture, file, sink);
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
  request.render = std::bind_front(render, std::cref(arguments));
  FileTargets files = arguments.files;
  if (!files["--out"] &&
      std::ranges::none_of(files, [](const auto& file) { return file.second == "-"; }))
    files["--out"] = "-";
  const Output output(
      files, {{request.file, request.personalize.value_or(""), request.pin.value_or(""),
               request.positions.value_or(""), request.reading.nodes.value_or("").string()}});

  std::optional<workflow::GraphResult> result = analyze(request, hooks);
  if (!result) return interrupted();
  complain(report::graph_summary(result->summary, result->outcome));
  if (!result->failure.empty()) {
    complain(result->failure);
    return exit_no;
  }
  result->documents["json"] = to_text(result->summary);
  Forms forms;
  for (auto& document : result->documents)
    forms["--" + document.first] = [&document] { return std::move(document.second); };
  return output.try_deliver("", forms);
}

int calibrate_command(const CalibrateArguments& arguments, const Hooks& hooks) {
  const Output output(arguments.json);
  const std::optional<Json> found = workflow::calibrate(arguments.request, terminal_front(hooks));
  if (!found) return interrupted();
  return output.deliver(report::calibration_table(*found, style_for(stdout)), *found);
}

}  // namespace gpuassay::cli
