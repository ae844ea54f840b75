#include "cli/supervisor.hpp"

#include <fmt/format.h>

#include "bench/run.hpp"
#include "check/vulkan_cards.hpp"
#include "cli/isolate.hpp"
#include "cli/progress_bar.hpp"
#include "os/os.hpp"
#include "primitives/engine.hpp"

namespace gpuassay::cli {
namespace {

using measure::Result;
using measure::Status;
using Indices = std::vector<std::size_t>;

void measure_in_child(const Supervised& job, const Indices& pending, Result result,
                      const Send& send) {
  const Context context({job.request.adapter, job.hooks.rewrite_shader});
  result.rows.clear();
  result.adapter = context.adapter();
  if (const auto card = check::vulkan_card(context.adapter())) result.uuid = card->uuid;
  result.settings = job.settings_for(context.adapter().type);
  send({{"result", result}});
  result.self_check = context.self_check();
  send({{"result", result}});

  std::vector<bench::Benchmark> benchmarks;
  for (const std::size_t i : pending) benchmarks.push_back(job.benchmarks[i]);
  measure::Clock clock = measure::Clock::steady();
  clock.was_suspended = os::watch_suspension();
  const auto progress = [&](const bench::Progress& now) {
    send({{"activity", now.activity},
          {"index", now.benchmark ? Json(pending[*now.benchmark]) : Json()},
          {"left", now.left.count()}});
  };
  const auto finished = [&](std::size_t index, const measure::Row& row) {
    send({{"row", row},
          {"index", pending[index]},
          {"peak", context.engine().device().peak_bytes()}});
    if (job.hooks.after_row) job.hooks.after_row(row);
  };
  bench::run(context, benchmarks, result.settings, clock, {progress, finished});
}

struct Attempt {
  std::optional<Error> failure;
  /// The row that it was at.
  std::optional<std::size_t> running;
};

Attempt attempt(const Supervised& job, const Indices& pending, Result& result) {
  ProgressBar bar;
  std::optional<std::size_t> running;
  auto saved = std::chrono::steady_clock::now();
  const auto receive = [&](const Json& message) {
    running.reset();
    if (message.contains("result")) {
      std::vector<measure::Row> rows = std::move(result.rows);
      message["result"].get_to(result);
      result.rows = std::move(rows);
    } else if (message.contains("row")) {
      measure::Row& row = result.rows.at(message["index"]);
      message["row"].get_to(row);
      row.auxiliary = job.benchmarks.at(message["index"]).auxiliary;
      result.peak_memory = std::max(result.peak_memory, message["peak"].get<std::uint64_t>());
      if (std::chrono::steady_clock::now() - saved < std::chrono::seconds(10)) return;
      job.checkpoint();
      saved = std::chrono::steady_clock::now();
    } else {
      if (!message["index"].is_null()) running = message["index"].get<std::size_t>();
      bar.update(fmt::format("{} {}", message["activity"].get<std::string>(),
                             running ? job.benchmarks[*running].id : ""),
                 measure::Seconds(message["left"].get<double>()));
    }
  };
  auto failure =
      run_isolated({.work = [&](const Send& send) { measure_in_child(job, pending, result, send); },
                    .receive = receive,
                    .tick = [&] { bar.draw(); },
                    .timeout = job.request.timeout});
  return {std::move(failure), running};
}

}  // namespace

std::optional<Error> supervise(const Supervised& job, Result& result) {
  std::optional<Error> first_failure;
  std::size_t end = result.rows.size();
  for (int failures = 1;; ++failures) {
    Indices pending;
    for (std::size_t i = 0; i < result.rows.size(); ++i) {
      if (result.rows[i].status == Status::not_run && (i < end || result.rows[i].auxiliary))
        pending.push_back(i);
    }
    if (pending.empty() || os::caught_signal() != 0) return first_failure;
    const auto [failure, running] = attempt(job, pending, result);
    if (!first_failure) first_failure = failure;
    if (!failure || !running) return first_failure;
    measure::Row& row = result.rows[*running];
    row.status = Status::error;
    row.error = failure->code();
    row.reason = failure->what();
    if (!job.outlive_a_row || failures == 3) return first_failure;
    // Every row may hang, at the cost of a timeout each. Those before this one are known not to.
    if (failures == 2) end = *running;
  }
}

}  // namespace gpuassay::cli
