#pragma once

#include <cstdint>
#include <functional>

namespace gpuassay::measure {

/// The sizes at which a benchmark can run. Its time grows about in proportion to the size.
struct SizeRange {
  /// A size under this measures something else (a cache, say), so calibration goes on to it even
  /// past the target time, as long as that is safe.
  std::uint64_t wanted = 1;
  std::uint64_t most = std::uint64_t{1} << 40;
};

struct Calibrated {
  std::uint64_t size = 1;
  double ns = 0;
};

/// Grows the size from 1, by at most 4 times a step so that a slow device never meets its
/// watchdog, until `time_ns` gives about `target_ns`.
Calibrated calibrate(const SizeRange& range, double target_ns,
                     const std::function<double(std::uint64_t size)>& time_ns);

/// Repeats a load until its time stops falling, that is, until the device's clocks have settled.
/// It spends at least `least_ns` and gives up after 20 times that.
void warm_up(double least_ns, const std::function<double()>& time_ns);

/// Repeats a load until it takes about `usual_ns` again, that is, until a device that has idled has
/// raised its clocks. It gives up after `most_ns`. Returns the time to expect from now on.
double regain_clocks(double usual_ns, double most_ns, const std::function<double()>& time_ns);

}  // namespace gpuassay::measure
