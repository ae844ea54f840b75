#include "measure/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gpuassay::measure {
namespace {

/// Well under the 2 s after which Windows resets a driver.
constexpr double longest_safe_ns = 250e6;

}  // namespace

Calibrated calibrate(const SizeRange& range, double target_ns,
                     const std::function<double(std::uint64_t)>& time_ns, double max_growth) {
  Calibrated now;
  double predicted_ns = 0;
  while (true) {
    now.ns = time_ns(now.size);
    // A hiccup, or a driver that compiles on first use, must not end the search at a tiny size.
    for (int retry = 0; retry < 2 && now.ns > 0.8 * target_ns && now.ns > 1.5 * predicted_ns;
         ++retry) {
      now.ns = std::min(now.ns, time_ns(now.size));
    }
    const bool too_small = now.size < range.min_size;
    const double goal_ns = too_small ? longest_safe_ns : target_ns;
    if (now.size >= range.max_size || now.ns > 0.8 * goal_ns) return now;

    const auto size = static_cast<double>(now.size);
    const double safe_growth = now.ns > 0 ? std::clamp(target_ns / now.ns / 4, 4.0, max_growth) : 4;
    const double growth = now.ns * 4 > goal_ns ? goal_ns / now.ns : safe_growth;
    const auto grown = static_cast<std::uint64_t>(std::ceil(size * growth));
    now.size =
        std::min(grown, too_small ? std::min(range.min_size, range.max_size) : range.max_size);
    predicted_ns = now.ns * static_cast<double>(now.size) / size;
  }
}

void warm_up(double min_ns, const std::function<double()>& time_ns) {
  double best = std::numeric_limits<double>::infinity();
  double spent = 0;
  double last_gain = 0;
  while (spent < last_gain + min_ns && spent < 20 * min_ns) {
    const double ns = time_ns();
    spent += std::max(ns, min_ns / 100);
    if (ns < best * 0.99) {
      best = ns;
      last_gain = spent;
    }
  }
}

double regain_clocks(double usual_ns, double max_ns, const std::function<double()>& time_ns) {
  double best = std::numeric_limits<double>::infinity();
  for (double spent = 0; spent < max_ns;) {
    const double ns = time_ns();
    if (ns < 1.05 * usual_ns) return usual_ns;
    best = std::min(best, ns);
    spent += ns;
  }
  return best;
}

}  // namespace gpuassay::measure
