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

std::pair<Trial, std::uint64_t> Calibrator::size(const Kernel& kernel, measure::Seconds time,
                                                 std::uint64_t start) const {
  Trial trial{.kernel = &kernel, .timer = measure::CrossCheckedTimer(overhead_ns_)};
  std::uint64_t made_at = 0;
  // Sizing goes by the wall clock: timestamps that read short would lead it into the watchdog.
  const auto time_ns = [&](std::uint64_t size) {
    if (std::exchange(made_at, size) != size) trial.job = kernel.job(bench_, size);
    return trial.job.run().wall_ns - overhead_ns_;
  };
  measure::calibrate(kernel.sizes(bench_), nanoseconds(time), time_ns, start);
  return {std::move(trial), made_at};
}

Trial Calibrator::calibrate(std::span<const Kernel> kernels, measure::Seconds sample_time) const {
  const Kernel* fastest = &kernels.front();
  std::uint64_t start = 1;
  double best_rate = 0;
  for (const Kernel& kernel : kernels.first(kernels.size() > 1 ? kernels.size() : 0)) {
    auto [trial, found] = size(kernel, sample_time / 4, 1);
    const double rate = trial.job.work / std::min(trial.read().ns, trial.read().ns);
    if (rate <= best_rate) continue;
    best_rate = rate;
    fastest = &kernel;
    start = found;
  }
  return size(*fastest, sample_time, start).first;
}

void Calibrator::warm_up(const Kernel& kernel, measure::Seconds sample_time) const {
  Trial trial = size(kernel, sample_time, 1).first;
  measure::warm_up(nanoseconds(measure::Seconds(0.1)), [&] { return trial.read().ns; });
}

}  // namespace gpuassay::bench
