// Finds the size at which a benchmark takes a target time, and warms a device up.
#pragma once

#include <cstdint>
#include <functional>

namespace gpuassay::measure {

/// The sizes at which a benchmark can run. Its time grows about in proportion to the size.
struct SizeRange {
  /// A smaller size would measure something else, such as a cache. Calibration therefore grows to
  /// this size even past the target time, as long as a run stays too short to trip the watchdog.
  std::uint64_t min_size = 1;
  std::uint64_t max_size = std::uint64_t{1} << 40;
};

struct Calibrated {
  std::uint64_t size = 1;
  double ns = 0;
};

/// Grows the size from 1 until `time_ns` gives about `target_ns`.
///
/// A driver's watchdog resets a device whose work runs too long, so a step multiplies the size by 4
/// at most. A caller that trusts its timer may allow a larger `max_growth`, which saves steps. The
/// larger growth is used only while the next run should take under a quarter of the target.
Calibrated calibrate(const SizeRange& range, double target_ns,
                     const std::function<double(std::uint64_t size)>& time_ns,
                     double max_growth = 4);

/// Repeats a load until its time stops falling, that is, until the device's clocks have settled.
/// It spends at least `min_ns` and gives up after 20 times that.
void warm_up(double min_ns, const std::function<double()>& time_ns);

/// Repeats a load until it takes about `usual_ns` again, that is, until a device that has idled has
/// raised its clocks. It gives up after `max_ns`. Returns the time to expect from now on.
double regain_clocks(double usual_ns, double max_ns, const std::function<double()>& time_ns);

}  // namespace gpuassay::measure
