#include "workflow/measurement.hpp"

#include <fmt/format.h>

#include <random>

#include "analysis/findings.hpp"
#include "base/options.hpp"
#include "bench/run.hpp"
#include "workflow/selection.hpp"
#include "workflow/supervisor.hpp"

namespace gpuassay::workflow {
namespace {

void keep_finished_rows(const measure::Result& earlier, measure::Result& result) {
  std::map<std::pair<std::string, measure::Fields>, measure::Row*> places;
  for (measure::Row& row : result.rows) places[{row.id, row.params}] = &row;
  for (const measure::Row& row : earlier.rows) {
    if (row.status == measure::Status::not_run) continue;
    if (const auto place = places.find({row.id, row.params}); place != places.end()) {
      *place->second = row;
    } else if (!row.auxiliary) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("{}: the file's row {} is not on these axes and would be lost",
                              base::option("resume"), label(row)));
    }
  }
  result.adapter = earlier.adapter;
  result.uuid = earlier.uuid;
  result.self_check = earlier.self_check;
  result.peak_memory = earlier.peak_memory;
}

/// Says whether the result is complete and why not, and works out what follows from its rows.
void conclude(measure::Result& result, const std::optional<Error>& failure, bool is_searching) {
  result.complete = !failure && !is_searching;
  for (measure::Row& row : result.rows) {
    if (row.status != measure::Status::not_run) continue;
    result.complete = false;
    row.reason = failure ? "the run failed" : "interrupted";
  }
  if (!result.complete) result.failure = failure ? failure->what() : "interrupted";
  analysis::interpret(result);
}

}  // namespace

JobResult measure_all(MeasurementPlan plan, const MeasureOptions& options, const Front& front) {
  const auto spent = [&] {
    return measure::Seconds(std::chrono::steady_clock::now() - plan.start);
  };
  const std::optional<measure::Result>& earlier = plan.earlier;
  const bool is_run = plan.kind == "run";
  std::vector<bench::Definition>& benchmarks = plan.sweep.points;
  append_ceilings(benchmarks, benchmarks.back().batch + (is_run ? 0 : 1));
  if (plan.sweep.search)
    std::erase_if(benchmarks, [](const bench::Definition& point) { return !point.auxiliary; });

  const auto settings_for = [&, seed = std::random_device{}()](AdapterType type) {
    measure::Settings settings = bench::default_settings(type, options.quick);
    settings.sampler.seed = seed;
    if (earlier) settings = earlier->settings;
    for (const auto& apply : options.overrides) apply(settings);
    measure::validate(settings.sampler);
    return settings;
  };
  measure::Result result = blank_result(plan.kind, front.host);
  result.settings = settings_for(AdapterType::unknown);
  result.axes = plan.sweep.axes;
  for (const auto& benchmark : benchmarks) result.rows.push_back(bench::blank_row(benchmark));
  if (earlier) keep_finished_rows(*earlier, result);
  front.events.on_start(result);

  bool is_searching = static_cast<bool>(plan.sweep.search);
  const auto concluded = [&](const std::optional<Error>& failure) {
    measure::Result whole = result;
    whole.seconds = spent().count() + (earlier ? earlier->seconds : 0);
    std::ranges::stable_partition(whole.rows,
                                  [](const measure::Row& row) { return !row.auxiliary; });
    conclude(whole, failure, is_searching);
    return whole;
  };
  Checkpoints checkpoints(front.events, [&] { return concluded({}); });
  const std::optional<Error> failure = supervise({.options = options,
                                                  .front = front,
                                                  .benchmarks = benchmarks,
                                                  .settings_for = settings_for,
                                                  .go_on_after_crash = !is_run,
                                                  .checkpoints = checkpoints,
                                                  .search = plan.sweep.search,
                                                  .spent = spent},
                                                 result);
  is_searching = is_searching && front.stop.requested();
  // A mistyped adapter is a bad request, and must not cost the user an earlier result file.
  if (failure && failure->code() == ErrorCode::invalid_argument && !result.adapter)
    throw Error(failure->code(), fmt::format("{}: {}", base::option("adapter"), failure->what()));
  return {concluded(failure), failure};
}

}  // namespace gpuassay::workflow
