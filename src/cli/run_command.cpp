
#include <fmt/format.h>

#include <random>

#include "bench/run.hpp"
#include "cli/commands.hpp"
#include "cli/exit_code.hpp"
#include "cli/isolate.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/selection.hpp"
#include "os/os.hpp"
#include "primitives/engine.hpp"
#include "report/findings.hpp"
#include "report/memory_levels.hpp"
#include "report/table.hpp"

namespace gpuassay::cli {
namespace {

using measure::Result;
using measure::Status;
using Benchmarks = std::vector<bench::Benchmark>;

measure::Settings settings_for(const RunRequest& request, AdapterType type, std::uint32_t seed) {
  measure::Settings settings = bench::default_settings(type, request.quick);
  settings.sampler.seed = seed;
  for (const auto& apply : request.overrides) apply(settings);
  measure::validate(settings.sampler);
  return settings;
}

Result blank_run(const RunRequest& request, const Benchmarks& benchmarks) {
  Result result = blank_result("run");
  result.settings = settings_for(request, AdapterType::unknown, std::random_device{}());
  for (const auto& benchmark : benchmarks) result.rows.push_back(bench::blank_row(benchmark));
  return result;
}

void measure_in_child(const RunRequest& request, const Hooks& hooks, const Benchmarks& benchmarks,
                      Result result, const Send& send) {
  const Context context({request.adapter, hooks.rewrite_shader});
  result.adapter = context.adapter();
  result.settings = settings_for(request, context.adapter().type, result.settings.sampler.seed);
  send({{"result", result}});
  result.self_check = context.self_check();
  send({{"result", result}});

  measure::Clock clock = measure::Clock::steady();
  clock.was_suspended = os::watch_suspension();
  const auto progress = [&](const bench::Progress& now) {
    send({{"activity", now.activity},
          {"index", now.benchmark ? Json(*now.benchmark) : Json()},
          {"left", now.left.count()}});
  };
  const auto finished = [&](std::size_t index, const measure::Row& row) {
    send({{"row", row}, {"index", index}, {"peak", context.engine().device().peak_bytes()}});
    if (hooks.after_row) hooks.after_row(row);
  };
  bench::run(context, benchmarks, result.settings, clock, {progress, finished});
}

/// Fills in `result` as far as the run gets, and returns what ended it early.
std::optional<Error> supervise(const RunRequest& request, const Hooks& hooks,
                               const Benchmarks& benchmarks, Result& result) {
  ProgressBar bar;
  std::optional<std::size_t> running;
  const auto receive = [&](const Json& message) {
    running.reset();
    if (message.contains("result")) {
      message["result"].get_to(result);
    } else if (message.contains("row")) {
      measure::Row& row = result.rows.at(message["index"]);
      message["row"].get_to(row);
      row.auxiliary = benchmarks.at(message["index"]).auxiliary;
      result.peak_memory = message["peak"];
    } else {
      if (!message["index"].is_null()) running = message["index"].get<std::size_t>();
      bar.update(fmt::format("{} {}", message["activity"].get<std::string>(),
                             running ? benchmarks[*running].id : ""),
                 measure::Seconds(message["left"].get<double>()));
    }
  };
  auto failure = run_isolated(
      {.work =
           [&](const Send& send) { measure_in_child(request, hooks, benchmarks, result, send); },
       .receive = receive,
       .tick = [&] { bar.draw(); },
       .timeout = request.timeout});
  if (failure && running) {
    result.rows[*running].status = Status::error;
    result.rows[*running].reason = failure->what();
  }
  return failure;
}

std::ptrdiff_t count(const Result& result, Status status) {
  return std::ranges::count(result.rows, status, &measure::Row::status);
}

/// Says on standard error why the run did not pass, and returns the exit code.
int verdict(const Result& result, const std::optional<Error>& failure) {
  if (!result.failure.empty()) complain(result.failure);
  if (const auto wrong = count(result, Status::wrong); wrong > 0) {
    complain(fmt::format("the device computed a wrong answer in {} of the benchmarks", wrong));
    return exit_wrong_answer;
  }
  if (failure) return exit_code(failure->code());
  if (const auto failed = count(result, Status::error); failed > 0) {
    complain(fmt::format("{} of the benchmarks could not run on this device", failed));
    return exit_device_failed;
  }
  if (count(result, Status::skipped) == std::ssize(result.rows)) {
    complain("nothing was measured: this adapter lacks the features that these benchmarks need");
    return exit_device_failed;
  }
  return exit_done;
}

}  // namespace

int run(const RunRequest& request, const Hooks& hooks) {
  const auto start = std::chrono::steady_clock::now();
  Benchmarks benchmarks = select_benchmarks(request.globs);
  append_ceilings(benchmarks);
  const Output output(request.json);
  Result result = blank_run(request, benchmarks);

  const std::optional<Error> failure = supervise(request, hooks, benchmarks, result);
  // A mistyped adapter is a bad argument, and must not cost the user an earlier result file.
  if (failure && failure->code() == ErrorCode::invalid_argument && !result.adapter) {
    throw Error(failure->code(), fmt::format("--adapter: {}", failure->what()));
  }
  result.seconds = measure::Seconds(std::chrono::steady_clock::now() - start).count();
  result.complete = !failure && count(result, Status::not_run) == 0;
  if (!result.complete) result.failure = failure ? failure->what() : "interrupted";
  for (measure::Row& row : result.rows) {
    if (row.status == Status::not_run) row.reason = failure ? "the run failed" : "interrupted";
  }
  measure::relate_to_ceilings(result.rows);
  result.memory_levels = report::memory_levels(result.rows);
  result.findings = report::findings(result.rows);
  if (request.json == "-" && result.adapter && result.adapter->is_software()) {
    complain("measured on a software adapter, not a GPU");
  }

  const int saved =
      output.deliver(result.adapter ? report::result_table(result, style_for(stdout)) : "", result);
  const int measured = verdict(result, failure);
  return measured != exit_done ? measured : saved;
}

}  // namespace gpuassay::cli
