#include "bench/calibrator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gpuassay::bench {
namespace {

/// A shorter run is too coarse to tell how long a larger size will take.
constexpr double min_trial_ns = 1e6;
/// Up to this time, a shape may be run at another shape's size straight away: even if it is a
/// hundred times slower, the driver's watchdog does not step in.
constexpr double max_unguarded_ns = 10e6;

double nanoseconds(measure::Seconds time) { return time.count() * 1e9; }

std::uint64_t rounded_size(double size, std::uint64_t max_size) {
  return static_cast<std::uint64_t>(
      std::clamp(std::round(size), 1.0, static_cast<double>(max_size)));
}

}  // namespace

measure::Reading Trial::read() {
  measure::Reading reading = timer.read(job.run);
  reading.host_bound = job.host_bound;
  return reading;
}

measure::CrossCheckedTimer Calibrator::new_timer() const {
  return measure::CrossCheckedTimer(timestamps_trusted_, bench_.clock_steps());
}

double Calibrator::sample_ns(measure::Timer timer) const {
  return measure::lengthened_sample_ns(nanoseconds(sample_time_), bench_.clock_steps().of(timer));
}

Calibrator::Sized Calibrator::sized_by_time(const KernelVariant& kernel, double target_ns) {
  Sized sized{{.kernel = &kernel, .timer = new_timer()}};
  Trial& trial = sized.trial;
  std::optional<measure::Timing> last;
  const auto time_ns = [&](std::uint64_t size) {
    if (std::exchange(sized.size, size) != size) trial.job = kernel.job(bench_, size);
    const measure::Timing& timing = last.emplace(trial.job.run());
    const double stamp = timing.timestamp_ns.value_or(0);
    return timestamps_trusted_ && stamp > 0 ? stamp : timing.net_wall_ns();
  };
  measure::calibrate(kernel.sizes(bench_), target_ns, time_ns, timestamps_trusted_ ? 64 : 4);
  const auto reuse_last = [&] {
    const auto unused = std::exchange(last, std::nullopt);
    return unused ? *unused : trial.job.run();
  };
  sized.ns = trial.timer.read(reuse_last).ns;
  if (trial.timer.timer() == measure::Timer::timestamp) timestamps_trusted_ = true;
  return sized;
}

Calibrator::Sized Calibrator::sized_by_work(const KernelVariant& kernel, double work) {
  // Some drivers compile a shader only when it first runs.
  const Job smallest = kernel.job(bench_, 1);
  smallest.run();
  Sized sized{{.kernel = &kernel, .timer = new_timer()},
              rounded_size(work / smallest.work, kernel.sizes(bench_).max_size)};
  sized.trial.job = kernel.job(bench_, sized.size);
  sized.ns = sized.trial.read().ns;
  return sized;
}

measure::Seconds Calibrator::least_time(const KernelVariant& kernel) {
  Trial trial{&kernel, kernel.job(bench_, 1), new_timer()};
  // Some drivers compile a shader only when it first runs.
  const double first_ns = trial.read().ns;
  const double ns = std::min(first_ns, trial.read().ns);
  const measure::Timer timer = trial.timer.timer();
  const double delay_ns = timer == measure::Timer::wall ? bench_.device().runtime_delay_ns(1) : 0;
  return measure::Seconds((ns - delay_ns - bench_.clock_steps().of(timer)) * 1e-9);
}

Trial Calibrator::calibrate(std::span<const KernelVariant> kernels) {
  // Which timer a benchmark gets shows only once it has run.
  const double expected_ns = sample_ns(measure::Timer::timestamp);
  Trial trial = fastest_of(kernels, expected_ns);
  const double needed_ns = sample_ns(trial.timer.timer());
  return needed_ns > expected_ns ? fastest_of({trial.kernel, 1}, needed_ns) : std::move(trial);
}

Trial Calibrator::fastest_of(std::span<const KernelVariant> kernels, double whole_ns) {
  // Once the timer is trusted, a part of a sample shows the size of the whole. Shapes are compared
  // on half a sample: in less, their start-up costs would outweigh the differences between them.
  const double part_ns = std::max(min_trial_ns, whole_ns / (kernels.size() > 1 ? 2 : 4));
  const double trial_ns = timestamps_trusted_ ? std::min(whole_ns, part_ns) : whole_ns;

  Sized fastest = sized_by_time(kernels.front(), trial_ns);
  for (const KernelVariant& kernel : kernels.subspan(1)) {
    Sized other = fastest.ns <= max_unguarded_ns ? sized_by_work(kernel, fastest.trial.job.work)
                                                 : sized_by_time(kernel, trial_ns);
    if (other.rate() > fastest.rate()) fastest = std::move(other);
  }

  const KernelVariant& kernel = *fastest.trial.kernel;
  const double growth = std::min(whole_ns / fastest.ns, 5.0);
  const std::uint64_t size =
      rounded_size(static_cast<double>(fastest.size) * growth, kernel.sizes(bench_).max_size);
  if (growth > 1.25 && size > fastest.size) fastest.trial.job = kernel.job(bench_, size);
  return std::move(fastest.trial);
}

void Calibrator::warm_up(const KernelVariant& kernel) {
  // Timestamps can earn trust only on work that dwarfs the runtime's delay.
  const double convincing_ns = 8 * bench_.device().runtime_delay_ns(1);
  if (convincing_ns > sample_ns(measure::Timer::timestamp)) sized_by_time(kernel, convincing_ns);
  load_ = sized_by_time(kernel, sample_ns(measure::Timer::timestamp)).trial;
  measure::warm_up(nanoseconds(measure::Seconds(0.1)), [&] { return load_ns_ = load_.read().ns; });
}

void Calibrator::regain_clocks() {
  load_ns_ = measure::regain_clocks(load_ns_, nanoseconds(measure::Seconds(2)),
                                    [&] { return load_.read().ns; });
}

}  // namespace gpuassay::bench
