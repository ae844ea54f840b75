#pragma once

#include <optional>

#include "gpu/device.hpp"

namespace gpuassay::gpu {

/// The time of one piece of work, by both timers.
struct Elapsed {
  /// The host's time from just before the submit until it learns that the work is done.
  double wall_ns = 0;
  /// The time between the driver's timestamps around the compute pass. Missing on a device with no
  /// timestamp queries, and for work that includes a copy.
  std::optional<double> timestamp_ns;
  /// The two timestamps themselves, in the runtime's ticks.
  backend::Timestamps ticks{};
};

/// Times work on an otherwise idle device. For one thread at a time.
class Stopwatch {
 public:
  explicit Stopwatch(Device device);

  /// Submits `commands` and waits for them. Earlier work that may still be running costs a second
  /// wait.
  Elapsed time(const Commands& commands) const;

  /// The step in which the device's timestamps advance, as these timings show it. 0 if they have no
  /// timestamps.
  double timestamp_step_ns(std::span<const Elapsed> timings) const;

 private:
  Device device_;
  /// Staging memory for the two timestamps, if the device has timestamp queries.
  Bytes timestamps_;
};

}  // namespace gpuassay::gpu
