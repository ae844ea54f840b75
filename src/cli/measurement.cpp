#include "cli/measurement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

#include "bench/run.hpp"
#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "cli/selection.hpp"
#include "cli/supervisor.hpp"
#include "report/findings.hpp"
#include "report/table.hpp"

namespace gpuassay::cli {
namespace {

using measure::Result;
using measure::Row;
using measure::Seconds;
using measure::Status;

std::ptrdiff_t count(const Result& result, Status status) {
  return std::ranges::count(result.rows, status, &Row::status);
}

void keep_finished_rows(const Result& earlier, Result& result) {
  std::map<std::pair<std::string, measure::Fields>, Row*> places;
  for (Row& row : result.rows) places[{row.id, row.params}] = &row;
  for (const Row& row : earlier.rows) {
    if (row.status == Status::not_run) continue;
    if (const auto place = places.find({row.id, row.params}); place != places.end()) {
      *place->second = row;
    } else if (!row.auxiliary) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("--resume: the file's row {} is not on these axes and would be lost",
                              report::label(row)));
    }
  }
  result.adapter = earlier.adapter;
  result.uuid = earlier.uuid;
  result.self_check = earlier.self_check;
  result.peak_memory = earlier.peak_memory;
}

void announce(const Result& result) {
  std::vector<std::string> sides;
  for (const measure::Axis& axis : result.axes)
    sides.push_back(fmt::format("{} {}", axis.values.size(), axis.name));
  const auto points = std::ranges::count(result.rows, false, &Row::auxiliary);
  const auto left = std::ranges::count_if(
      result.rows, [](const Row& row) { return !row.auxiliary && row.status == Status::not_run; });
  complain(fmt::format("{} {}{}{}{}", points, result.kind == "sweep" ? "point" : "configuration",
                       points == 1 ? "" : "s",
                       sides.empty() ? "" : fmt::format(" from {}", fmt::join(sides, " × ")),
                       left == points ? "" : fmt::format(", {} of them left", left)));
}

void conclude(Result& result, const std::optional<Error>& failure) {
  result.complete = !failure && count(result, Status::not_run) == 0;
  if (!result.complete) result.failure = failure ? failure->what() : "interrupted";
  for (Row& row : result.rows) {
    if (row.status == Status::not_run) row.reason = failure ? "the run failed" : "interrupted";
  }
  measure::relate_to_ceilings(result.rows);
  report::interpret(result);
}

/// Says on standard error why the run did not pass, and returns the exit code.
int verdict(const Result& result, const std::optional<Error>& failure) {
  const bool users = result.kind == "kernel";
  const auto first = [&](const auto& test) { return std::ranges::find_if(result.rows, test); };
  const auto none = result.rows.end();
  if (!result.failure.empty()) complain(result.failure);
  if (const auto row = first([](const Row& r) { return r.status == Status::wrong; }); row != none) {
    const auto wrong = count(result, Status::wrong);
    complain(
        users ? fmt::format("a wrong answer in {} of the configurations, first in {}: {}", wrong,
                            report::label(*row), row->reason)
              : fmt::format("the device computed a wrong answer in {} of the benchmarks", wrong));
    return exit_wrong_answer;
  }
  if (failure) return exit_code(failure->code());
  if (const auto row = first([](const Row& r) { return r.status == Status::error; }); row != none) {
    complain(users ? row->reason
                   : fmt::format("{} of the benchmarks could not run on this device",
                                 count(result, Status::error)));
    const bool mistake = row->error == ErrorCode::shader_compile ||
                         row->error == ErrorCode::invalid_argument || row->error == ErrorCode::io;
    return users && !row->auxiliary && mistake ? exit_bad_input : exit_device_failed;
  }
  if (first([](const Row& r) { return !r.auxiliary && r.status != Status::skipped; }) == none) {
    complain("nothing was measured: " + result.rows.front().reason);
    return (result.kind != "run" || result.rows.front().id == "spmv-file") &&
                   result.rows.front().error == ErrorCode::too_large
               ? exit_bad_input
               : exit_device_failed;
  }
  return exit_done;
}

}  // namespace

int measure_and_report(Measurement measurement, const RunRequest& request, const Hooks& hooks) {
  const auto start = std::chrono::steady_clock::now();
  const std::optional<Result>& earlier = measurement.earlier;
  const bool is_run = measurement.kind == "run";
  std::vector<bench::Benchmark>& benchmarks = measurement.sweep.points;
  append_ceilings(benchmarks, benchmarks.back().batch + (is_run ? 0 : 1));
  const Output output(request.files);

  const auto settings_for = [&, seed = std::random_device{}()](AdapterType type) {
    measure::Settings settings = bench::default_settings(type, request.quick);
    settings.sampler.seed = seed;
    if (earlier) settings = earlier->settings;
    for (const auto& apply : request.overrides) apply(settings);
    measure::validate(settings.sampler);
    return settings;
  };
  Result result = blank_result(measurement.kind);
  result.settings = settings_for(AdapterType::unknown);
  result.axes = measurement.sweep.axes;
  for (const auto& benchmark : benchmarks) result.rows.push_back(bench::blank_row(benchmark));
  if (earlier) keep_finished_rows(*earlier, result);
  if (!is_run) announce(result);

  const auto concluded = [&](const std::optional<Error>& failure) {
    Result whole = result;
    whole.seconds = Seconds(std::chrono::steady_clock::now() - start).count() +
                    (earlier ? earlier->seconds : 0);
    conclude(whole, failure);
    return whole;
  };
  const std::optional<Error> failure = supervise({.request = request,
                                                  .hooks = hooks,
                                                  .benchmarks = benchmarks,
                                                  .settings_for = settings_for,
                                                  .outlive_a_row = !is_run,
                                                  .checkpoint =
                                                      [&] {
                                                        if (measurement.kind == "sweep")
                                                          output.checkpoint(concluded({}));
                                                      }},
                                                 result);
  // A mistyped adapter is a bad argument, and must not cost the user an earlier result file.
  if (failure && failure->code() == ErrorCode::invalid_argument && !result.adapter) {
    throw Error(failure->code(), fmt::format("--adapter: {}", failure->what()));
  }
  result = concluded(failure);
  if (output.replaces_text() && result.adapter && result.adapter->is_software())
    complain("measured on a software adapter, not a GPU");

  const int saved = output.deliver_result(result);
  const int measured = verdict(result, failure);
  return measured != exit_done ? measured : saved;
}

}  // namespace gpuassay::cli
