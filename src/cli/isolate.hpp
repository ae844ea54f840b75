// wgpu-native can abort on a lost device and block for good on a hung kernel, so the command
// touches a device only from a child process, which reports what it has as it goes.
#pragma once

#include <functional>
#include <optional>

#include "gpuassay/error.hpp"
#include "measure/result_json.hpp"

namespace gpuassay::cli {

using Send = std::function<void(Json)>;

/// The key of a message's one string that may hold any bytes, and is passed on as it is.
inline constexpr const char* payload = "payload";

/// For a child that has sent its last message: spares the wait for it to close its device.
[[noreturn]] inline void end_child() { std::_Exit(0); }

struct Isolated {
  /// Runs in the child.
  std::function<void(const Send&)> work;
  /// These two run in the parent: one for each message, the other several times a second.
  std::function<void(const Json&)> receive;
  std::function<void()> tick = [] {};
  /// How long the child may go without a message.
  measure::Seconds timeout{60};
};

/// Returns what the work threw, or device_lost if the child crashed or hung. A signal ends the
/// child at once and is no error; os::caught_signal() tells.
std::optional<Error> run_isolated(const Isolated& job);
/// All at once.
std::vector<std::optional<Error>> run_isolated(std::span<const Isolated> jobs);

/// list_adapters(), from a child.
std::vector<AdapterInfo> all_adapters();

}  // namespace gpuassay::cli
