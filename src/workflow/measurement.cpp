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
void conclude(measure::Result& result, const std::optional<Error>& failure) {
  result.complete = !failure;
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
  const auto start = std::chrono::steady_clock::now();
  const std::optional<measure::Result>& earlier = plan.earlier;
  const bool is_run = plan.kind == "run";
  std::vector<bench::Definition>& benchmarks = plan.sweep.points;
  append_ceilings(benchmarks, benchmarks.back().batch + (is_run ? 0 : 1));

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

  const auto concluded = [&](const std::optional<Error>& failure) {
    measure::Result whole = result;
    whole.seconds = measure::Seconds(std::chrono::steady_clock::now() - start).count() +
                    (earlier ? earlier->seconds : 0);
    conclude(whole, failure);
    return whole;
  };
  Checkpoints checkpoints(front.events, [&] { return concluded({}); });
  const std::optional<Error> failure = supervise({.options = options,
                                                  .front = front,
                                                  .benchmarks = benchmarks,
                                                  .settings_for = settings_for,
                                                  .go_on_after_crash = !is_run,
                                                  .checkpoints = checkpoints},
                                                 result);
  // A mistyped adapter is a bad request, and must not cost the user an earlier result file.
  if (failure && failure->code() == ErrorCode::invalid_argument && !result.adapter)
    throw Error(failure->code(), fmt::format("{}: {}", base::option("adapter"), failure->what()));
  return {concluded(failure), failure};
}

}  // namespace gpuassay::workflow
