#include "bench/calibrator.hpp"

#include <utility>

namespace gpuassay::bench {
namespace {

double nanoseconds(measure::Seconds time) { return time.count() * 1e9; }

}  // namespace

measure::Reading Trial::read() {
  measure::Reading reading = timer.read(job.run);
  reading.host_bound = job.host_bound;
  return reading;
}

std::pair<Trial, double> Calibrator::sized(const KernelVariant& kernel) {
  // In a short run of many dispatches, the host's own time puts the wall clock well above the
  // timestamps. The allowance keeps that gap from being taken for false timestamps.
  Trial trial{.kernel = &kernel,
              .timer = measure::CrossCheckedTimer(timestamps_trusted_ ? 300e3 : 0)};
  std::uint64_t made_at = 0;
  std::optional<measure::Timing> last;
  const auto time_ns = [&](std::uint64_t size) {
    if (std::exchange(made_at, size) != size) trial.job = kernel.job(bench_, size);
    const measure::Timing& timing = last.emplace(trial.job.run());
    const double stamp = timing.timestamp_ns.value_or(0);
    return timestamps_trusted_ && stamp > 0 ? stamp : timing.net_wall_ns();
  };
  measure::calibrate(kernel.sizes(bench_), nanoseconds(sample_time_), time_ns,
                     timestamps_trusted_ ? 64 : 4);
  const measure::Reading reading = trial.timer.read([&] {
    const auto unused = std::exchange(last, std::nullopt);
    return unused ? *unused : trial.job.run();
  });
  if (trial.timer.timer() == measure::Timer::timestamp) timestamps_trusted_ = true;
  const double rate = trial.job.work / reading.ns;
  return {std::move(trial), rate};
}

Trial Calibrator::calibrate(std::span<const KernelVariant> kernels) {
  // Shapes are compared at full size: in a shorter run the last wave of workgroups outweighs the
  // differences between them.
  auto fastest = sized(kernels.front());
  for (const KernelVariant& kernel : kernels.subspan(1)) {
    auto candidate = sized(kernel);
    if (candidate.second > fastest.second) fastest = std::move(candidate);
  }
  return std::move(fastest.first);
}

void Calibrator::warm_up(const KernelVariant& kernel) {
  load_ = sized(kernel).first;
  measure::warm_up(nanoseconds(measure::Seconds(0.1)), [&] { return load_ns_ = load_.read().ns; });
}

void Calibrator::regain_clocks() {
  load_ns_ = measure::regain_clocks(load_ns_, nanoseconds(measure::Seconds(2)),
                                    [&] { return load_.read().ns; });
}

}  // namespace gpuassay::bench
