#include "cli/isolate.hpp"

#include <fmt/format.h>

#include "os/os.hpp"

namespace gpuassay::cli {
namespace {

void work_in_child(const Isolated& job, const os::SendMessage& send_bytes) {
  const Send send = [&](Json message) {
    std::string bytes;
    if (message.contains(payload)) bytes.swap(message[payload].get_ref<std::string&>());
    send_bytes(message.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n' + bytes);
  };
  try {
    job.work(send);
  } catch (const Error& error) {
    send({{"thrown", error.what()}, {"code", error.code()}});
  } catch (const std::bad_alloc&) {
    send({{"thrown", "the host is out of memory"}, {"code", ErrorCode::out_of_memory}});
  } catch (const std::exception& error) {
    send({{"thrown", error.what()}, {"code", ErrorCode::device_lost}});
  }
}

os::Child child_for(const Isolated& job, std::optional<Error>& failure) {
  const auto on_message = [&](std::string_view bytes) {
    const std::size_t end = bytes.find('\n');
    Json message = Json::parse(bytes.substr(0, end));
    if (message.contains(payload)) message[payload] = bytes.substr(end + 1);
    if (!message.contains("thrown")) return job.receive(message);
    failure.emplace(message["code"].get<ErrorCode>(), message["thrown"].get<std::string>());
  };
  const auto keep_waiting = [&](measure::Seconds silence) {
    job.tick();
    if (silence > job.timeout && !failure) {
      failure.emplace(
          ErrorCode::device_lost,
          fmt::format("the device gave no answer for {:g} s (see --timeout)", job.timeout.count()));
    }
    return silence <= job.timeout && os::caught_signal() == 0;
  };
  return {[&](const os::SendMessage& send) { work_in_child(job, send); }, on_message, keep_waiting};
}

}  // namespace

std::vector<std::optional<Error>> run_isolated(std::span<const Isolated> jobs) {
  std::vector<std::optional<Error>> failures(jobs.size());
  std::vector<os::Child> children(jobs.size());
  for (std::size_t i = 0; i < jobs.size(); ++i) children[i] = child_for(jobs[i], failures[i]);
  const auto endings = os::run_children(children);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const std::optional<std::string>& ending = endings[i];
    if (!ending || failures[i] || os::caught_signal() != 0) continue;
    failures[i].emplace(ErrorCode::device_lost,
                        fmt::format("the process that used the device ended early ({})", *ending));
  }
  return failures;
}

std::optional<Error> run_isolated(const Isolated& job) {
  return run_isolated(std::span(&job, 1)).front();
}

std::vector<AdapterInfo> all_adapters() {
  std::vector<AdapterInfo> adapters;
  const std::optional<Error> failure =
      run_isolated({.work = [](const Send& send) { send({{"adapters", list_adapters()}}); },
                    .receive = [&](const Json& message) { message["adapters"].get_to(adapters); }});
  if (failure) throw Error(*failure);
  return adapters;
}

}  // namespace gpuassay::cli
