#pragma once

#include <optional>

#include "gpu/device.hpp"

namespace gpuassay::gpu {

/// The time of one piece of work, by both timers.
struct Elapsed {
  /// From just before the submit until the host learns that the work is done.
  double wall_ns = 0;
  /// Between the timestamps around the compute pass, as the driver gave them. Missing on a device
  /// with no timestamp queries, and for work that holds a copy.
  std::optional<double> timestamp_ns;
};

/// Times work on an otherwise idle device. For one thread at a time.
class Stopwatch {
 public:
  explicit Stopwatch(Device device);

  /// Submits `commands` and waits for them. Earlier work that may still be running costs a second
  /// wait.
  Elapsed time(const Commands& commands) const;

 private:
  Device device_;
  /// Staging memory for the two timestamps, if the device has timestamp queries.
  Bytes timestamps_;
};

}  // namespace gpuassay::gpu
