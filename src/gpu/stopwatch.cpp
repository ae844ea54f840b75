#include "gpu/stopwatch.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <numeric>

#include "gpu/staging.hpp"
#include "gpu/state.hpp"

namespace gpuassay::gpu {

Stopwatch::Stopwatch(Device device) : device_(std::move(device)) {
  if (device_.adapter().has(Feature::timestamps))
    timestamps_ = make_staging(device_, sizeof(backend::Timestamps), Direction::download);
}

Elapsed Stopwatch::time(const Commands& commands) const {
  DeviceState& state = *device_.state();
  const auto is_dispatch = [](const auto& command) {
    return std::holds_alternative<Dispatch>(command);
  };
  const bool stamped =
      timestamps_.size > 0 && !commands.empty() && std::ranges::all_of(commands, is_dispatch);
  const auto recording = state.backend->record(
      backend_commands(commands, state), stamped ? range_of(timestamps_, state).buffer : nullptr);
  if (state.may_be_busy) device_.wait();

  const auto start = std::chrono::steady_clock::now();
  const auto wall_ns = [&] {
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
        .count();
  };
  state.backend->submit(*recording);
  if (!stamped) {
    device_.wait();
    return {.wall_ns = wall_ns()};
  }
  // The timestamps arrive when the work is done, so one wait serves both timers.
  Elapsed elapsed;
  read_staging(timestamps_, [&](std::span<std::byte> mapped) {
    elapsed.wall_ns = wall_ns();
    backend::Timestamps& ticks = elapsed.ticks;
    std::memcpy(ticks.data(), mapped.data(), sizeof ticks);
    elapsed.timestamp_ns = static_cast<double>(static_cast<std::int64_t>(ticks[1] - ticks[0])) *
                           state.backend->info().nanoseconds_per_tick;
  });
  return elapsed;
}

double Stopwatch::timestamp_step_ns(std::span<const Elapsed> timings) const {
  std::int64_t step = 0;
  for (const Elapsed& timing : timings) {
    for (const std::uint64_t tick : timing.ticks)
      step = std::gcd(step, static_cast<std::int64_t>(tick - timings.front().ticks[0]));
  }
  return static_cast<double>(step) * device_.state()->backend->info().nanoseconds_per_tick;
}

}  // namespace gpuassay::gpu
