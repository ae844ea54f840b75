#include <fmt/format.h>

#include "check/checks.hpp"
#include "check/vulkan_cards.hpp"
#include "cli/commands.hpp"
#include "cli/exit_code.hpp"
#include "cli/isolate.hpp"
#include "cli/launch.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/selection.hpp"
#include "os/os.hpp"
#include "report/check_table.hpp"

namespace gpuassay::cli {
namespace {

using measure::Check;
using measure::Result;
using measure::Seconds;
using measure::Verdict;
using Definitions = std::vector<check::Definition>;

/// The self-check always runs. A soak with no glob runs no other check first.
Definitions select_checks(const CheckRequest& request) {
  const Definitions all = check::catalogue();
  Definitions chosen =
      select(all, request.globs, "check", "`gpuassay check --list` shows them all");
  if (request.soak && request.globs.empty()) chosen.clear();
  if (chosen.empty() || chosen.front().id != all.front().id)
    chosen.insert(chosen.begin(), all.front());
  return chosen;
}

class Checker {
 public:
  Checker(const CheckRequest& request, const Hooks& hooks, Definitions definitions)
      : request_(request), hooks_(hooks), definitions_(std::move(definitions)) {}

  /// Checks the adapters of `result`, and returns what kept a check from running.
  std::optional<Error> run(Result& result) {
    std::vector<Isolated> jobs;
    for (measure::CheckedAdapter& column : result.checked) jobs.push_back(job_for(column, result));

    std::vector<std::optional<Error>> failures(jobs.size());
    if (request_.soak) failures = run_isolated(jobs);
    for (std::size_t i = 0; i < jobs.size() && !request_.soak && os::caught_signal() == 0; ++i)
      failures[i] = run_isolated(jobs[i]);

    std::optional<Error> worst;
    const bool any_opened = std::ranges::any_of(result.checked, &measure::CheckedAdapter::opened);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const std::optional<Error>& failure = failures[i];
      measure::CheckedAdapter& column = result.checked[i];
      if (failure) column.failure = failure->what();
      if (!failure && !column.opened) column.failure = "interrupted";
      if (failure && (column.opened || !any_opened || request_.soak ||
                      failure->code() != ErrorCode::unsupported))
        worst = failure;
      if (column.opened)
        add_missing(result, column.info.index, failure ? "the device failed first" : "interrupted");
    }
    std::ranges::stable_sort(result.checks, {}, &Check::adapter);
    return worst;
  }

 private:
  void work(std::size_t index, const Send& send) const {
    const gpu::Device device({{.index_or_name = std::to_string(index),
                               .default_limits = request_.adapter.default_limits},
                              hooks_.rewrite_shader});
    send({{"uuid", check::vulkan_card(device.adapter()).value_or(check::VulkanCard{}).uuid}});
    const std::uint64_t soak_bytes =
        request_.soak ? check::bytes_of(device.adapter(), request_.soak_memory) : 0;
    for (const check::Definition& definition : definitions_) {
      send({{"running", definition.id}});
      send({{"checks", std::vector{check::run(device, definition)}}});
    }
    if (!request_.soak) return;
    send({{"running", "the soak"}});
    check::soak(device, *request_.soak, soak_bytes,
                [&](const std::vector<Check>& checks, Seconds left) {
                  send({{"checks", checks}, {"left", left.count()}});
                });
  }

  Isolated job_for(measure::CheckedAdapter& column, Result& result) {
    const auto receive = [this, &column, &result](const Json& message) {
      column.opened = true;
      column.uuid = message.value("uuid", column.uuid);
      if (message.contains("running")) {
        const auto done = static_cast<double>(result.checks.size());
        const double rest = static_cast<double>(definitions_.size() * result.checked.size()) - done;
        bar_.update("checking " + message["running"].get<std::string>(),
                    (spent_ + Seconds(1)) / (done + 4) * rest + request_.soak.value_or(Seconds()));
      }
      if (message.contains("left")) bar_.update("soaking", Seconds(message["left"].get<double>()));
      for (const Check& check : message.value("checks", std::vector<Check>{})) {
        std::erase_if(result.checks, [&](const Check& old) {
          return old.id == check.id && old.adapter == check.adapter;
        });
        result.checks.push_back(check);
        spent_ += Seconds(check.seconds);
      }
    };
    return {.work = [this, index = column.info.index](const Send& send) { work(index, send); },
            .receive = receive,
            .tick = [this] { bar_.draw(); },
            .timeout = request_.timeout};
  }

  void add_missing(Result& result, std::size_t adapter, const std::string& reason) const {
    for (const check::Definition& definition : definitions_) {
      if (std::ranges::none_of(result.checks, [&](const Check& check) {
            return check.id == definition.id && check.adapter == adapter;
          })) {
        result.checks.push_back(
            {.status = Verdict::skipped, .found = reason, .id = definition.id, .adapter = adapter});
      }
    }
  }

  const CheckRequest& request_;
  const Hooks& hooks_;
  Definitions definitions_;
  ProgressBar bar_;
  Seconds spent_{};
};

}  // namespace

int check(const CheckRequest& request, const Hooks& hooks) {
  const auto start = std::chrono::steady_clock::now();
  const Definitions definitions = select_checks(request);
  if (request.list) {
    report::Grid grid;
    for (const check::Definition& definition : definitions)
      grid.push_back({definition.id, definition.group});
    print(report::aligned(grid));
    return exit_done;
  }
  Result result = blank_result("check");
  std::optional<Error> failure;
  try {
    const Spread all = request.soak ? Spread::each_card : Spread::every_adapter;
    for (const AdapterInfo& adapter :
         adapters_to_use(request.adapter, request.all_adapters ? all : Spread::one))
      result.checked.push_back({adapter});
  } catch (const Error& error) {
    if (error.code() == ErrorCode::invalid_argument) throw;
    failure = error;
  }
  const std::string one = failure ? "none" : std::to_string(result.checked.front().info.index);
  const Output output(expanded(request.files, request.all_adapters ? "all" : one));
  if (!failure) failure = Checker(request, hooks, definitions).run(result);
  if (failure && failure->code() == ErrorCode::invalid_argument) throw Error(*failure);
  result.seconds = Seconds(std::chrono::steady_clock::now() - start).count();
  result.complete = !failure && os::caught_signal() == 0;
  if (!result.complete) result.failure = failure ? failure->what() : "interrupted";
  if (!result.checked.empty()) result.adapter = result.checked.front().info;

  const int saved = output.deliver_result(
      result, {{"--junit", [&] { return report::junit(result, request.strict); }}});
  if (!result.complete) complain(result.failure);
  const auto failed = std::ranges::count_if(result.checks, [&](const Check& check) {
    return check.status >= (request.strict ? Verdict::deviation : Verdict::fail);
  });
  if (failed > 0) {
    complain(fmt::format("{} of the checks did not pass", failed));
    return exit_wrong_answer;
  }
  return failure ? exit_code(failure->code()) : saved;
}

}  // namespace gpuassay::cli
