#include "native/isolate.hpp"

#include <fmt/format.h>

#include "native/child_process.hpp"

namespace gpuassay::native {
namespace {

using workflow::payload_key;

// A message crosses the pipe as a line of JSON, followed by the bytes of its payload.

void work_in_child(const workflow::Task& task, const SendMessage& send_bytes) {
  const auto send = [&](Json message) {
    std::string payload;
    if (message.contains(payload_key)) payload.swap(message[payload_key].get_ref<std::string&>());
    send_bytes(message.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n' + payload);
  };
  const workflow::Channel channel{.send = send, .finish = end_child};
  if (const std::optional<Error> error = workflow::error_from([&] { task.work(channel); }))
    send({{"thrown", error->what()}, {"code", error->code()}});
}

void receive_in_parent(const workflow::Task& task, std::string_view bytes,
                       std::optional<Error>& failure) {
  const std::size_t end = bytes.find('\n');
  Json message = Json::parse(bytes.substr(0, end));
  if (message.contains(payload_key)) message[payload_key] = bytes.substr(end + 1);
  if (!message.contains("thrown")) return task.receive(message);
  failure.emplace(message["code"].get<ErrorCode>(), message["thrown"].get<std::string>());
}

}  // namespace

workflow::TaskFailures run_in_children(std::span<const workflow::Task> tasks,
                                       const base::StopToken& stop,
                                       const std::function<void()>& tick) {
  workflow::TaskFailures failures(tasks.size());
  std::vector<Child> children;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const auto keep_waiting = [&, i](measure::Seconds silence) {
      tick();
      const measure::Seconds timeout = tasks[i].timeout();
      if (silence > timeout && !failures[i]) {
        failures[i].emplace(
            ErrorCode::device_lost,
            fmt::format("the device gave no answer for {:g} s (see --timeout)", timeout.count()));
      }
      return silence <= timeout && !stop.requested();
    };
    children.push_back(
        {[&, i](const SendMessage& send) { work_in_child(tasks[i], send); },
         [&, i](std::string_view bytes) { receive_in_parent(tasks[i], bytes, failures[i]); },
         keep_waiting});
  }
  const auto endings = run_children(children);
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const std::optional<std::string>& ending = endings[i];
    if (!ending || failures[i] || stop.requested()) continue;
    failures[i].emplace(ErrorCode::device_lost,
                        fmt::format("the process that used the device ended early ({})", *ending));
  }
  return failures;
}

}  // namespace gpuassay::native
