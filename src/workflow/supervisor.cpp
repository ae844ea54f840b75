#include "workflow/supervisor.hpp"

#include <fmt/format.h>

#include "bench/run.hpp"
#include "primitives/engine.hpp"

namespace gpuassay::workflow {
namespace {

using RowIndices = std::vector<std::size_t>;

/// What one task is to do.
struct Assignment {
  RowIndices pending{};
  bool compiles_one_at_a_time = false;
  /// See bench::SearchState.
  measure::Seconds spent{};
  bool must_finish = false;
};

/// The work of a task, which keeps its own copy of the rows and sends each change.
class RowMeasurer {
 public:
  /// `so_far` is the result, which the task completes with facts about the device and sends back
  /// without its rows.
  RowMeasurer(const SupervisedRun& job, const Assignment& assignment, measure::Result so_far,
              const Channel& channel)
      : job_(job),
        assignment_(assignment),
        channel_(channel),
        header_(std::move(so_far)),
        rows_(std::exchange(header_.rows, {})) {}

  void measure_all() {
    header_.adapter = context_.adapter();
    if (const auto card = host_.describe_card(context_.adapter())) header_.uuid = card->uuid;
    header_.settings = job_.settings_for(context_.adapter().type);
    channel_.send({{"header", header_}});

    std::vector<bench::Definition> benchmarks;
    for (const std::size_t i : assignment_.pending) benchmarks.push_back(job_.benchmarks[i]);
    if (!benchmarks.empty()) measure_stage({benchmarks}, assignment_.pending);
    while (job_.search) {
      const measure::Seconds spent =
          assignment_.spent + (std::chrono::steady_clock::now() - began_);
      const bench::SearchStage stage =
          job_.search({rows_, header_.settings, spent, assignment_.must_finish});
      if (stage.points.empty()) break;
      RowIndices indices;
      for (const bench::Definition& point : stage.points) indices.push_back(row_for(point));
      measure_stage(stage, indices);
    }
    channel_.finish();
  }

 private:
  /// Adds a blank row unless the point has been measured before.
  std::size_t row_for(const bench::Definition& point) {
    const auto row = std::ranges::find_if(rows_, [&](const measure::Row& one) {
      return !one.auxiliary && one.params == point.params;
    });
    if (row != rows_.end()) return static_cast<std::size_t>(row - rows_.begin());
    channel_.send({{"added", rows_.emplace_back(bench::blank_row(point))}});
    return rows_.size() - 1;
  }

  void measure_stage(const bench::SearchStage& stage, const RowIndices& indices) {
    const bool is_brief = static_cast<bool>(stage.is_worth_measuring);
    const auto progress = [&](const bench::Progress& now) {
      channel_.send({{"activity", now.activity},
                     {"index", now.benchmark ? Json(indices[*now.benchmark]) : Json()},
                     {"has_shaders_left", now.has_shaders_left},
                     {"left", job_.search ? Json() : Json(now.left.count())}});
    };
    const auto finished = [&](std::size_t index, const measure::Row& measured) {
      measure::Row& row = rows_[indices[index]] = measured;
      if (is_brief && row.figures()) row.notes.emplace_back(measure::measured_briefly);
      channel_.send({{"row", row},
                     {"index", indices[index]},
                     {"peak", context_.engine().device().peak_bytes()}});
      host_.after_row(row);
    };
    const auto self_checked = [&](const SelfCheck& verdict) {
      header_.self_check = verdict;
      channel_.send({{"header", header_}});
    };
    session_.run(stage.points,
                 is_brief ? bench::brief_settings(header_.settings) : header_.settings,
                 {progress, finished, self_checked, stage.is_worth_measuring});
  }

  const SupervisedRun& job_;
  const Assignment& assignment_;
  const Channel& channel_;
  measure::Result header_;
  std::vector<measure::Row> rows_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  const Host& host_ = job_.front.host;
  const Context context_ = host_.open(job_.options.adapter);
  const measure::Clock clock_ = host_.make_clock();
  bench::Session session_{context_, clock_, assignment_.compiles_one_at_a_time};
};

struct Attempt {
  std::optional<Error> failure;
  /// The row that the task was working on when it ended.
  std::optional<std::size_t> running;
  /// It was waiting for the shader of `running`.
  bool was_compiling = false;
  bool had_shaders_left = false;
  bool timed_out = false;
};

Attempt attempt(const SupervisedRun& job, const Assignment& assignment, measure::Result& result) {
  const Events& events = job.front.events;
  Attempt made;
  measure::Seconds last_heard = job.spent();
  const auto receive = [&](const Json& message) {
    made = {.had_shaders_left = made.had_shaders_left};
    last_heard = job.spent();
    if (message.contains("header")) {
      std::vector<measure::Row> rows = std::move(result.rows);
      message["header"].get_to(result);
      result.rows = std::move(rows);
    } else if (message.contains("added")) {
      result.rows.push_back(message["added"]);
    } else if (message.contains("row")) {
      measure::Row& row = result.rows.at(message["index"]);
      const bool auxiliary = row.auxiliary;
      message["row"].get_to(row);
      row.auxiliary = auxiliary;
      result.peak_memory = std::max(result.peak_memory, message["peak"].get<std::uint64_t>());
      events.on_row(row);
    } else {
      Progress progress{message["activity"]};
      made.was_compiling = progress.activity == bench::compiling;
      made.had_shaders_left = message["has_shaders_left"];
      if (!message["index"].is_null()) made.running = message["index"].get<std::size_t>();
      if (made.running && !made.was_compiling)
        progress.activity += " " + result.rows.at(*made.running).id;
      if (!message["left"].is_null())
        progress.time_left = measure::Seconds(message["left"].get<double>());
      events.on_progress(progress);
    }
    job.checkpoints.note(!message.contains("activity"));
  };
  auto failure = job.front.run({.work =
                                    [&](const Channel& channel) {
                                      RowMeasurer(job, assignment, result, channel).measure_all();
                                    },
                                .receive = receive,
                                .timeout = [&] { return job.options.timeout; }});
  made.failure = std::move(failure);
  made.timed_out = job.spent() - last_heard >= job.options.timeout;
  return made;
}

}  // namespace

std::optional<Error> supervise(const SupervisedRun& job, measure::Result& result) {
  std::optional<Error> first_failure;
  std::size_t end = result.rows.size();
  Assignment assignment;
  for (int failures = 0; !job.front.stop.requested();) {
    // A search chooses again among the points that it had not finished.
    std::erase_if(result.rows, [&](const measure::Row& row) {
      return job.search && !row.auxiliary && row.status == measure::Status::not_run;
    });
    assignment.pending.clear();
    for (std::size_t i = 0; i < job.benchmarks.size(); ++i) {
      if (result.rows[i].status == measure::Status::not_run &&
          (i < end || result.rows[i].auxiliary))
        assignment.pending.push_back(i);
    }
    if (assignment.pending.empty() && !job.search) break;
    assignment.spent = job.spent();
    const auto [failure, running, was_compiling, had_shaders_left, timed_out] =
        attempt(job, assignment, result);
    // Any of the shaders that were being compiled beside other work may have crashed the compiler.
    const bool crashed = failure && failure->code() == ErrorCode::device_lost && !timed_out;
    if (crashed && had_shaders_left && job.go_on_after_crash &&
        !std::exchange(assignment.compiles_one_at_a_time, true))
      continue;
    if (!failure || !running || (was_compiling && !job.go_on_after_crash))
      return first_failure ? first_failure : failure;

    measure::Row& row = result.rows[*running];
    const bool compiled_slowly = was_compiling && timed_out;
    row.status = compiled_slowly ? measure::Status::skipped : measure::Status::error;
    row.error = compiled_slowly ? ErrorCode::unsupported : failure->code();
    row.reason = compiled_slowly
                     ? fmt::format("its shader takes over {:g} s to compile (see --timeout)",
                                   job.options.timeout.count())
                     : failure->what();
    row.series = {};
    row.notes.clear();
    job.front.events.on_row(row);
    if (!first_failure && !compiled_slowly) first_failure = failure;
    if (was_compiling) continue;
    if (!job.go_on_after_crash || ++failures == 3) break;
    // After two failures, every later row might hang too, at the cost of a timeout each. So only
    // the rows before this one, which are known not to hang, and the ceilings are tried again.
    if (failures == 2) end = *running;
    assignment.must_finish = failures == 2;
  }
  return first_failure;
}

}  // namespace gpuassay::workflow
