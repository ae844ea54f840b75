#include "workflow/supervisor.hpp"

#include "bench/run.hpp"
#include "primitives/engine.hpp"

namespace gpuassay::workflow {
namespace {

using RowIndices = std::vector<std::size_t>;

/// The task's work. `header` is the result so far, which the task completes with facts about the
/// device and sends back without its rows.
void measure_rows(const SupervisedRun& job, const RowIndices& pending, measure::Result header,
                  const Channel& channel) {
  const Host& host = job.front.host;
  const Context context = host.open(job.options.adapter);
  header.rows.clear();
  header.adapter = context.adapter();
  if (const auto card = host.describe_card(context.adapter())) header.uuid = card->uuid;
  header.settings = job.settings_for(context.adapter().type);
  channel.send({{"header", header}});
  const auto self_checked = [&](const SelfCheck& verdict) {
    header.self_check = verdict;
    channel.send({{"header", header}});
  };

  std::vector<bench::Definition> benchmarks;
  for (const std::size_t i : pending) benchmarks.push_back(job.benchmarks[i]);
  const auto progress = [&](const bench::Progress& now) {
    channel.send({{"activity", now.activity},
                  {"index", now.benchmark ? Json(pending[*now.benchmark]) : Json()},
                  {"left", now.left.count()}});
  };
  const auto finished = [&](std::size_t index, const measure::Row& row) {
    channel.send({{"row", row},
                  {"index", pending[index]},
                  {"peak", context.engine().device().peak_bytes()}});
    host.after_row(row);
  };
  bench::run(context, benchmarks, header.settings, host.make_clock(),
             {progress, finished, self_checked});
  channel.finish();
}

struct Attempt {
  std::optional<Error> failure;
  /// The row that the task was working on when it ended.
  std::optional<std::size_t> running;
};

Attempt attempt(const SupervisedRun& job, const RowIndices& pending, measure::Result& result) {
  const Events& events = job.front.events;
  std::optional<std::size_t> running;
  const auto receive = [&](const Json& message) {
    running.reset();
    if (message.contains("header")) {
      std::vector<measure::Row> rows = std::move(result.rows);
      message["header"].get_to(result);
      result.rows = std::move(rows);
    } else if (message.contains("row")) {
      measure::Row& row = result.rows.at(message["index"]);
      message["row"].get_to(row);
      row.auxiliary = job.benchmarks.at(message["index"]).auxiliary;
      result.peak_memory = std::max(result.peak_memory, message["peak"].get<std::uint64_t>());
      events.on_row(row);
    } else {
      if (!message["index"].is_null()) running = message["index"].get<std::size_t>();
      events.on_progress({message["activity"].get<std::string>() +
                              (running ? " " + job.benchmarks[*running].id : ""),
                          measure::Seconds(message["left"].get<double>())});
    }
    job.checkpoints.note(!message.contains("activity"));
  };
  auto failure = job.front.run(
      {.work = [&](const Channel& channel) { measure_rows(job, pending, result, channel); },
       .receive = receive,
       .timeout = [&] { return job.options.timeout; }});
  return {std::move(failure), running};
}

}  // namespace

std::optional<Error> supervise(const SupervisedRun& job, measure::Result& result) {
  std::optional<Error> first_failure;
  std::size_t end = result.rows.size();
  for (int failures = 1;; ++failures) {
    RowIndices pending;
    for (std::size_t i = 0; i < result.rows.size(); ++i) {
      if (result.rows[i].status == measure::Status::not_run &&
          (i < end || result.rows[i].auxiliary))
        pending.push_back(i);
    }
    if (pending.empty() || job.front.stop.requested()) return first_failure;
    const auto [failure, running] = attempt(job, pending, result);
    if (!first_failure) first_failure = failure;
    if (!failure || !running) return first_failure;
    measure::Row& row = result.rows[*running];
    row.status = measure::Status::error;
    row.error = failure->code();
    row.reason = failure->what();
    job.front.events.on_row(row);
    if (!job.go_on_after_crash || failures == 3) return first_failure;
    // After two failures, every later row might hang too, at the cost of a timeout each. So only
    // the rows before this one, which are known not to hang, and the ceilings are tried again.
    if (failures == 2) end = *running;
  }
}

}  // namespace gpuassay::workflow
