#include "bench/trial.hpp"

#include <utility>

namespace gpuassay::bench {
namespace {

double nanoseconds(measure::Seconds time) { return time.count() * 1e9; }

/// Also returns the work per nanosecond of its last run.
std::pair<Trial, double> sized(Workbench& bench, const Kernel& kernel, measure::Seconds time) {
  Trial trial{.kernel = &kernel};
  std::uint64_t made_at = 0;
  std::optional<measure::Timing> last;
  // Sizing goes by the wall clock: timestamps that read short would lead it into the watchdog.
  measure::calibrate(kernel.sizes(bench), nanoseconds(time), [&](std::uint64_t size) {
    if (std::exchange(made_at, size) != size) trial.job = kernel.job(bench, size);
    return last.emplace(trial.job.run()).net_wall_ns();
  });
  const measure::Reading reading = trial.timer.read([&] {
    const auto unused = std::exchange(last, std::nullopt);
    return unused ? *unused : trial.job.run();
  });
  const double rate = trial.job.work / reading.ns;
  return {std::move(trial), rate};
}

}  // namespace

measure::Reading Trial::read() {
  measure::Reading reading = timer.read(job.run);
  reading.host_bound = job.host_bound;
  return reading;
}

Trial calibrate(Workbench& bench, std::span<const Kernel> kernels, measure::Seconds sample_time) {
  // Shapes are compared at full size: in a shorter run the last wave of workgroups outweighs the
  // differences between them.
  auto fastest = sized(bench, kernels.front(), sample_time);
  for (const Kernel& kernel : kernels.subspan(1)) {
    auto candidate = sized(bench, kernel, sample_time);
    if (candidate.second > fastest.second) fastest = std::move(candidate);
  }
  return std::move(fastest.first);
}

void warm_up(Workbench& bench, const Kernel& kernel, measure::Seconds sample_time) {
  Trial trial = sized(bench, kernel, sample_time).first;
  measure::warm_up(nanoseconds(measure::Seconds(0.1)), [&] { return trial.read().ns; });
}

}  // namespace gpuassay::bench
