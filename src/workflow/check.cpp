#include "workflow/check.hpp"

#include "base/glob.hpp"
#include "check/soak.hpp"
#include "primitives/engine.hpp"
#include "workflow/adapters.hpp"

namespace gpuassay::workflow {
namespace {

using CheckDefinitions = std::vector<checks::Definition>;

CheckDefinitions matching_checks(const std::vector<std::string>& globs) {
  return base::select(checks::catalogue(), globs, "check",
                      "`gpuassay check --list` shows them all");
}

CheckDefinitions select_checks(const CheckRequest& request) {
  const CheckDefinitions all = checks::catalogue();
  CheckDefinitions chosen = matching_checks(request.globs);
  if (request.soak && request.globs.empty()) chosen.clear();
  if (chosen.empty() || chosen.front().id != all.front().id)
    chosen.insert(chosen.begin(), all.front());
  return chosen;
}

/// Checks the adapters of a result, each in a task of its own.
class Checker {
 public:
  Checker(const CheckRequest& request, const Front& front, CheckDefinitions definitions,
          measure::Result& result)
      : request_(request), front_(front), definitions_(std::move(definitions)), result_(result) {}

  /// Returns an error that kept a check from running.
  std::optional<Error> run() {
    std::vector<Task> tasks;
    for (measure::CheckedAdapter& adapter : result_.checked) {
      tasks.push_back({.work = [&](const Channel& channel) { work(adapter.info.index, channel); },
                       .receive = [&](const Json& message) { receive(adapter, message); },
                       .timeout = [&] { return request_.timeout; }});
    }
    TaskFailures failures(tasks.size());
    if (request_.soak) failures = front_.host.run_tasks(tasks, front_.stop);
    for (std::size_t i = 0; i < tasks.size() && !request_.soak && !front_.stop.requested(); ++i)
      failures[i] = front_.run(tasks[i]);

    std::optional<Error> worst;
    const bool any_opened = std::ranges::any_of(result_.checked, &measure::CheckedAdapter::opened);
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      const std::optional<Error>& failure = failures[i];
      measure::CheckedAdapter& adapter = result_.checked[i];
      if (failure) adapter.failure = failure->what();
      if (!failure && !adapter.opened) adapter.failure = "interrupted";
      // An adapter that cannot run compute shaders does not fail the job if other adapters work.
      if (failure && (adapter.opened || !any_opened || request_.soak ||
                      failure->code() != ErrorCode::unsupported))
        worst = failure;
      if (adapter.opened)
        add_missing(adapter.info.index, failure ? "the device failed first" : "interrupted");
    }
    std::ranges::stable_sort(result_.checks, {}, &measure::Check::adapter);
    return worst;
  }

 private:
  void work(std::size_t index, const Channel& channel) const {
    const Context context = front_.host.open({.index_or_name = std::to_string(index),
                                              .default_limits = request_.adapter.default_limits});
    const gpu::Device& device = context.engine().device();
    const std::optional<CardFacts> card = front_.host.describe_card(device.adapter());
    channel.send({{"uuid", card ? card->uuid : ""}});
    const std::uint64_t soak_bytes = checks::bytes_of(
        {request_.soak_memory_share, request_.soak_memory_bytes}, device.adapter().type,
        card ? std::optional(card->free_bytes) : std::nullopt);
    for (const checks::Definition& definition : definitions_) {
      channel.send({{"running", definition.id}});
      channel.send({{"checks", std::vector{checks::run(device, definition)}}});
    }
    if (!request_.soak) return;
    channel.send({{"running", "the soak"}});
    checks::soak(device, *request_.soak, soak_bytes,
                 [&](const std::vector<measure::Check>& so_far, measure::Seconds left) {
                   channel.send({{"checks", so_far}, {"left", left.count()}});
                 });
  }

  void receive(measure::CheckedAdapter& adapter, const Json& message) {
    const Events& events = front_.events;
    adapter.opened = true;
    adapter.uuid = message.value("uuid", adapter.uuid);
    if (message.contains("running"))
      events.on_progress({"checking " + message["running"].get<std::string>(), time_left()});
    if (message.contains("left"))
      events.on_progress({"soaking", measure::Seconds(message["left"].get<double>())});
    for (const measure::Check& check : message.value("checks", std::vector<measure::Check>{})) {
      std::erase_if(result_.checks, [&](const measure::Check& old) {
        return old.id == check.id && old.adapter == check.adapter;
      });
      result_.checks.push_back(check);
      spent_ += measure::Seconds(check.seconds);
      events.on_check(check);
    }
    checkpoints_.note(message.contains("checks"));
  }

  measure::Result so_far() const {
    measure::Result unfinished = result_;
    unfinished.failure = "interrupted";
    unfinished.seconds = spent_.count();
    return unfinished;
  }

  /// Until some checks are done, each is taken to need a quarter of a second.
  measure::Seconds time_left() const {
    const auto done = static_cast<double>(result_.checks.size());
    const double rest = static_cast<double>(definitions_.size() * result_.checked.size()) - done;
    return (spent_ + measure::Seconds(1)) / (done + 4) * rest +
           request_.soak.value_or(measure::Seconds());
  }

  void add_missing(std::size_t adapter, const std::string& reason) const {
    for (const checks::Definition& definition : definitions_) {
      if (std::ranges::none_of(result_.checks, [&](const measure::Check& check) {
            return check.id == definition.id && check.adapter == adapter;
          })) {
        result_.checks.push_back({.status = measure::Verdict::skipped,
                                  .found = reason,
                                  .id = definition.id,
                                  .adapter = adapter});
      }
    }
  }

  const CheckRequest& request_;
  const Front& front_;
  CheckDefinitions definitions_;
  measure::Result& result_;
  measure::Seconds spent_{};
  Checkpoints checkpoints_{front_.events, [this] { return so_far(); }};
};

}  // namespace

JobResult check(const CheckRequest& request, const Front& front) {
  const auto start = std::chrono::steady_clock::now();
  CheckDefinitions definitions = select_checks(request);
  JobResult job{blank_result("check", front.host)};
  auto& [result, failure] = job;
  try {
    const AdapterScope all = request.soak ? AdapterScope::each_card : AdapterScope::every_adapter;
    for (const AdapterInfo& adapter :
         choose_adapters(request.adapter, request.all_adapters ? all : AdapterScope::one, front))
      result.checked.push_back({adapter});
  } catch (const Error& error) {
    if (error.code() == ErrorCode::invalid_argument) throw;
    // A stop also leaves the list of adapters empty.
    if (!front.stop.requested()) failure = error;
  }
  if (!result.checked.empty()) result.adapter = result.checked.front().info;
  front.events.on_start(result);
  if (!failure) failure = Checker(request, front, std::move(definitions), result).run();
  if (failure && failure->code() == ErrorCode::invalid_argument) throw Error(*failure);
  result.seconds = measure::Seconds(std::chrono::steady_clock::now() - start).count();
  result.complete = !failure && !front.stop.requested();
  if (!result.complete) result.failure = failure ? failure->what() : "interrupted";
  return job;
}

std::vector<CheckName> list_checks(const CheckRequest& request) {
  std::vector<CheckName> names;
  for (const checks::Definition& definition : select_checks(request))
    names.push_back({definition.id, definition.group});
  return names;
}

std::set<std::string> checks_matching(const std::vector<std::string>& globs) {
  std::set<std::string> ids;
  if (globs.empty()) return ids;
  for (const checks::Definition& definition : matching_checks(globs)) ids.insert(definition.id);
  return ids;
}

}  // namespace gpuassay::workflow
