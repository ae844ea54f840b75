#include <fmt/format.h>

#include "bench/axes.hpp"
#include "cli/launch.hpp"
#include "cli/measurement.hpp"
#include "cli/output.hpp"
#include "cli/selection.hpp"

namespace gpuassay::cli {
namespace {

[[noreturn]] void refuse_to_resume(const std::string& cause) {
  throw Error(ErrorCode::invalid_argument, "--resume: " + cause);
}

/// Chooses the adapter of `earlier` unless the user has chosen, and refuses any other kind.
void keep_adapter(const measure::Result& earlier, AdapterChoice& choice) {
  if (!earlier.adapter) return;
  const AdapterInfo& then = *earlier.adapter;
  if (choice.index_or_name.empty() && !choice.backend)
    choice.index_or_name = std::to_string(then.index);
  const AdapterInfo now = adapters_to_use(choice, Spread::one).front();
  if (now.name == then.name && now.backend == then.backend && now.driver == then.driver) return;
  refuse_to_resume(
      fmt::format("the file is from {} ({}, driver {}), and this is {} ({}, driver {})", then.name,
                  name(then.backend), then.driver, now.name, name(now.backend), now.driver));
}

/// Nothing if there is no file yet, so that one command line both starts and continues a sweep.
std::optional<measure::Result> interrupted(const SweepRequest& request, RunRequest& run) {
  if (!request.resume) return std::nullopt;
  FileTarget& json = run.files["--json"];
  const std::string path = request.resume->empty()
                               ? json.value_or("-")
                               : expanded(*request.resume, run.adapter.index_or_name);
  if (path == "-") refuse_to_resume("name the result file, here or with --json");
  std::error_code unknown;
  if (path == json && !request.id.empty() && !std::filesystem::exists(path, unknown))
    return std::nullopt;
  if (!json) json = path;
  measure::Result earlier = read_result(path);
  if (earlier.kind != "sweep" || earlier.rows.empty())
    refuse_to_resume(fmt::format("{} is the result of `{}`, not of a sweep", path, earlier.kind));
  if (const std::string& id = earlier.rows.front().id; !request.id.empty() && request.id != id) {
    refuse_to_resume(fmt::format("{} is a sweep of {}, not of {}", path, id, request.id));
  }
  return earlier;
}

}  // namespace

int sweep(const SweepRequest& request, const Hooks& hooks) {
  RunRequest run = for_each_card(request.run).front();
  std::vector<measure::Axis> axes = bench::parse_axes(request.axes);
  const std::optional<measure::Result> earlier = interrupted(request, run);
  if (!earlier && request.id.empty())
    throw Error(ErrorCode::invalid_argument,
                "name a benchmark to sweep; `gpuassay list` shows them all");
  if (earlier) {
    axes.insert(axes.begin(), earlier->axes.begin(), earlier->axes.end());
    keep_adapter(*earlier, run.adapter);
  }
  const bench::Benchmark benchmark = the_benchmark(earlier ? earlier->rows.front().id : request.id);
  return measure_and_report({"sweep", bench::sweep_of(benchmark, axes), earlier}, run, hooks);
}

}  // namespace gpuassay::cli
