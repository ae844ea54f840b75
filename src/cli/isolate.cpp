#include "cli/isolate.hpp"

#include <fmt/format.h>

#include "os/os.hpp"

namespace gpuassay::cli {
namespace {

void work_in_child(const Isolated& job, const os::SendLine& send_line) {
  const Send send = [&](const Json& message) {
    send_line(message.dump(-1, ' ', false, Json::error_handler_t::replace));
  };
  try {
    job.work(send);
  } catch (const Error& error) {
    send({{"thrown", error.what()}, {"code", error.code()}});
  } catch (const std::exception& error) {
    send({{"thrown", error.what()}, {"code", ErrorCode::device_lost}});
  }
}

}  // namespace

std::optional<Error> run_isolated(const Isolated& job) {
  std::optional<Error> failure;
  const auto on_line = [&](std::string_view line) {
    const Json message = Json::parse(line);
    if (!message.contains("thrown")) return job.receive(message);
    failure.emplace(message["code"].get<ErrorCode>(), message["thrown"].get<std::string>());
  };
  bool interrupted = false;
  const auto keep_waiting = [&](measure::Seconds silence) {
    job.tick();
    if (silence > job.timeout && !failure) {
      failure.emplace(
          ErrorCode::device_lost,
          fmt::format("the device gave no answer for {:g} s (see --timeout)", job.timeout.count()));
    }
    interrupted = os::caught_signal() != 0;
    return silence <= job.timeout && !interrupted;
  };

  const auto ending = os::run_child([&](const os::SendLine& send) { work_in_child(job, send); },
                                    {on_line, keep_waiting});
  if (ending && !failure && !interrupted) {
    failure.emplace(ErrorCode::device_lost,
                    fmt::format("the process that used the device ended early ({})", *ending));
  }
  return failure;
}

}  // namespace gpuassay::cli
