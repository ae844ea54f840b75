#include "bench/trial.hpp"

#include <algorithm>
#include <array>

namespace gpuassay::bench {
namespace {

double nanoseconds(measure::Seconds time) { return time.count() * 1e9; }

/// The least, so that taking it off a wall-clock time cannot flatter the device.
double empty_submit_ns(const Workbench& bench) {
  std::array<double, 16> times{};
  std::ranges::generate(times, [run = bench.timed({})] { return run().wall_ns; });
  return std::ranges::min(times);
}

}  // namespace

Calibrator::Calibrator(Workbench& bench) : bench_(bench), overhead_ns_(empty_submit_ns(bench)) {}

std::pair<Trial, double> Calibrator::size(const Kernel& kernel, measure::Seconds time) const {
  Trial trial{.kernel = &kernel, .timer = measure::CrossCheckedTimer(overhead_ns_)};
  std::uint64_t made_at = 0;
  std::optional<measure::Timing> last;
  // Sizing goes by the wall clock: timestamps that read short would lead it into the watchdog.
  measure::calibrate(kernel.sizes(bench_), nanoseconds(time), [&](std::uint64_t size) {
    if (std::exchange(made_at, size) != size) trial.job = kernel.job(bench_, size);
    return last.emplace(trial.job.run()).wall_ns - overhead_ns_;
  });
  const measure::Reading reading = trial.timer.read([&] {
    const auto unused = std::exchange(last, std::nullopt);
    return unused ? *unused : trial.job.run();
  });
  const double rate = trial.job.work / reading.ns;
  return {std::move(trial), rate};
}

Trial Calibrator::calibrate(std::span<const Kernel> kernels, measure::Seconds sample_time) const {
  // Shapes are compared at full size: in a shorter run the last wave of workgroups outweighs the
  // differences between them.
  auto fastest = size(kernels.front(), sample_time);
  for (const Kernel& kernel : kernels.subspan(1)) {
    auto candidate = size(kernel, sample_time);
    if (candidate.second > fastest.second) fastest = std::move(candidate);
  }
  return std::move(fastest.first);
}

void Calibrator::warm_up(const Kernel& kernel, measure::Seconds sample_time) const {
  Trial trial = size(kernel, sample_time).first;
  measure::warm_up(nanoseconds(measure::Seconds(0.1)), [&] { return trial.read().ns; });
}

}  // namespace gpuassay::bench
