// The page's jobs, which use the device from a worker, and its work on result files.
//
// A result crosses to JavaScript and back as the text of its file.
#include "analysis/findings.hpp"
#include "analysis/profile.hpp"
#include "analysis/ranking.hpp"
#include "bindings/assay/parts.hpp"
#include "native/front.hpp"
#include "report/exports.hpp"
#include "report/html.hpp"
#include "workflow/catalogue.hpp"
#include "workflow/check.hpp"
#include "workflow/measure.hpp"
#include "workflow/stored_results.hpp"

namespace gpuassay::bindings {
namespace {

std::string compact(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

workflow::Front page_front() {
  workflow::Front front = native::make_front([] {});
  front.events = {
      .on_start = [](const measure::Result& blank) { notify({{"start", Json(blank)}}); },
      .on_progress =
          [](const workflow::Progress& progress) {
            Value event{{"activity", progress.activity}};
            if (progress.time_left) event["secondsLeft"] = progress.time_left->count();
            notify({{"progress", event}});
          },
      .on_row = [](const measure::Row& row) { notify({{"row", Json(row)}}); },
      .on_check = [](const measure::Check& check) { notify({{"check", Json(check)}}); },
      .on_checkpoint =
          [](const measure::Result& so_far) { notify({{"checkpoint", compact(so_far)}}); },
      .checkpoint_interval = measure::Seconds(0.5)};
  return front;
}

Value measure_in_worker(const Value& arguments) {
  workflow::RunRequest request;
  Options(arguments)
      .read("globs", request.globs)
      .read("quick", request.options.quick)
      .read("adapter", request.options.adapter.index_or_name);
  if (Options(arguments).get<bool>("largeMemory")) {
    request.options.overrides.emplace_back(
        [](measure::Settings& settings) { settings.memory_budget = measure::large_memory_budget; });
  }
  return {{"result", compact(workflow::run(request, page_front()).result)}};
}

Value check_in_worker(const Value& arguments) {
  workflow::CheckRequest request;
  Options(arguments).read("globs", request.globs).read("adapter", request.adapter.index_or_name);
  return {{"result", compact(workflow::check(request, page_front()).result)}};
}

/// `files` has a pair for each file: its name, and its text or its bytes.
base::Files files_in(const Value& files) {
  base::Files::Contents contents;
  for (const Value& file : files) {
    contents[file.at(0).get<std::string>()] =
        file.at(1).is_string() ? file[1].get<std::string>() : host::attached(file[1]);
  }
  return base::Files(std::move(contents));
}

Value tune_in_worker(const Value& arguments) {
  workflow::KernelRequest request{.files = files_in(arguments.at("files")), .tries_loops = true};
  std::optional<double> search_seconds;
  double timeout_seconds = request.options.timeout.count();
  Options(arguments)
      .read("spec", request.spec)
      .read("quick", request.options.quick)
      .read("adapter", request.options.adapter.index_or_name)
      .read("searchSeconds", search_seconds)
      .read("timeoutSeconds", timeout_seconds);
  request.options.timeout = measure::Seconds(timeout_seconds);
  if (search_seconds) request.search_time = measure::Seconds(*search_seconds);
  const workflow::KernelResult done = workflow::kernel(request, page_front());
  Value winners = Value::array();
  for (const auto& [label, wgsl] : done.winning_shaders)
    winners.push_back(Value::array({label, wgsl}));
  return {{"result", compact(done.result)}, {"winners", winners}};
}

Value starter_spec(const Value& arguments) {
  const std::string shader = arguments.at("shader");
  return workflow::starter_spec(files_in(arguments.at("files")), shader, shader);
}

/// `file` has a name and a text.
measure::ResultFile opened(const Value& file) {
  const std::string name = file.at("name");
  measure::ResultFile read{
      name, measure::parse_result(file.at("text").get_ref<const std::string&>(), name)};
  analysis::interpret(read.result);
  return read;
}

std::vector<measure::ResultFile> all_opened(const Value& files) {
  std::vector<measure::ResultFile> all;
  std::ranges::transform(files, std::back_inserter(all), opened);
  return all;
}

/// Reads a file that the user has dropped in, exactly as the command would.
Value read_dropped(const Value& file) {
  const std::string name = file.at("name");
  base::Files::Contents contents;
  contents[name] = host::attached(file.at("content"));
  measure::Result result = measure::read_result(base::Files(std::move(contents)), name);
  analysis::interpret(result);
  return compact(result);
}

Value export_files(const Value& arguments) {
  const std::vector<measure::ResultFile> files = all_opened(arguments.at("files"));
  const std::string format = arguments.at("format");
  if (format == "report") return compact(report::report_data(files, workflow::benchmark_notes()));
  if (format == "html") return report::html(files, workflow::benchmark_notes());
  if (format == "csv") return report::csv(files);
  return format == "markdown" ? report::markdown(files) : to_text(files.at(0).result);
}

Value compare_files(const Value& arguments) {
  const analysis::Comparison found =
      workflow::compare(opened(arguments.at("before")), opened(arguments.at("after")).result);
  Json json = found;
  for (std::size_t i = 0; i < found.rows.size(); ++i) {
    const analysis::Difference& row = found.rows[i];
    json["rows"][i].update({{"label", row.label}, {"before", row.before}, {"after", row.after}});
  }
  return json;
}

Value rank_file(const Value& file) {
  const measure::Result result = opened(file).result;
  Json all = Json::array();
  for (const analysis::Ranking& ranking : analysis::rank(result)) {
    Json timed = Json::array();
    for (const std::size_t row : ranking.timed)
      timed.push_back({{"row", row}, {"seconds", analysis::seconds_per_run(result.rows[row])}});
    all.push_back({{"id", ranking.id},
                   {"problem", measure::write_fields(ranking.problem)},
                   {"timed", timed},
                   {"tied", ranking.tied},
                   {"untimed", ranking.untimed}});
  }
  return all;
}

Value profile_file(const Value& arguments) {
  return Json(analysis::profile_of(opened(arguments.at("file")).result,
                                   opened(arguments.at("reference")).result));
}

}  // namespace

Methods page_methods() {
  return {{"measureInWorker", measure_in_worker},
          {"checkInWorker", check_in_worker},
          {"tuneInWorker", tune_in_worker},
          {"starterSpec", starter_spec},
          {"readDropped", read_dropped},
          {"export", export_files},
          {"compareFiles", compare_files},
          {"rank", rank_file},
          {"profile", profile_file},
          {"catalogue", [](const Value&) -> Value { return Json(workflow::list_benchmarks({})); }}};
}

}  // namespace gpuassay::bindings
