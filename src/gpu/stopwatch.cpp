#include "gpu/stopwatch.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>

#include "gpu/native.hpp"
#include "gpu/staging.hpp"

namespace gpuassay::gpu {

using Ticks = std::array<std::uint64_t, 2>;

struct Stopwatch::Queries {
  Bytes resolved;
  Bytes readable;
  Owned<WGPUQuerySet> set;
};

Stopwatch::Stopwatch(Device device) : device_(std::move(device)) {
  if (!device_.adapter().has(Feature::timestamps)) return;
  const auto& state = device_.state();
  queries_ = std::make_shared<Queries>(
      create_buffer(state, sizeof(Ticks), WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc),
      make_staging(device_, sizeof(Ticks), Direction::download));
  const WGPUQuerySetDescriptor descriptor{.type = WGPUQueryType_Timestamp, .count = 2};
  state->guarded(ErrorCode::unsupported, "creating timestamp queries", [&] {
    queries_->set.reset(wgpuDeviceCreateQuerySet(state->handle.get(), &descriptor));
  });
}

Elapsed Stopwatch::time(const Commands& commands) const {
  DeviceState& state = *device_.state();
  const bool stamped =
      queries_ && !commands.empty() && std::ranges::all_of(commands, [](const auto& command) {
        return std::holds_alternative<Dispatch>(command);
      });
  Encoding encoding;
  if (stamped) {
    encoding.timestamps = queries_->set.get();
    encoding.after = [&](WGPUCommandEncoder encoder) {
      WGPUBuffer resolved = handle_of(queries_->resolved, state);
      wgpuCommandEncoderResolveQuerySet(encoder, queries_->set.get(), 0, 2, resolved, 0);
      wgpuCommandEncoderCopyBufferToBuffer(encoder, resolved, 0,
                                           handle_of(queries_->readable, state), 0, sizeof(Ticks));
    };
  }
  const auto encoded = encode(state, commands, encoding);
  device_.wait();

  const auto start = std::chrono::steady_clock::now();
  submit(state, encoded);
  device_.wait();
  const std::chrono::duration<double, std::nano> wall = std::chrono::steady_clock::now() - start;
  if (!stamped) return {.wall_ns = wall.count()};

  Ticks ticks{};
  with_mapped(queries_->readable, [&](std::span<std::byte> mapped) {
    std::memcpy(ticks.data(), mapped.data(), sizeof ticks);
  });
  const auto span = static_cast<std::int64_t>(ticks[1] - ticks[0]);
  return {wall.count(), static_cast<double>(span) * wgpuQueueGetTimestampPeriod(state.queue.get())};
}

}  // namespace gpuassay::gpu
