// Round-robin sampling. Running one benchmark to its end before the next would charge a laptop's
// heat to whatever came last, so each round takes one sample of every unfinished benchmark.
#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace gpuassay::measure {

using Seconds = std::chrono::duration<double>;

struct SamplerSettings {
  /// The number of samples that must be kept before a benchmark may finish.
  int min_rounds = 3;
  /// The maximum number of kept samples. A benchmark also ends after twice this many attempts,
  /// unless it is noisy and has had fewer than eight.
  int max_rounds = 10;
  /// A benchmark has converged when its last `stable_rounds` kept samples improved its best time by
  /// no more than `improvement_tolerance`.
  int stable_rounds = 2;
  double improvement_tolerance = 0.01;
  /// A sample this much slower than the confirmed best is set aside.
  double throttle_threshold = 0.20;
  /// A round is throttled when this share of its samples, and at least two, were set aside.
  double throttled_fraction = 0.50;
  Seconds cooldown{3};
  int max_cooldowns = 3;
  /// The minimum pause between samples.
  Seconds idle_gap{0};
  /// Decides the order within each round.
  std::uint32_t seed = 0;
};

/// Throws invalid_argument, naming the setting.
void validate(const SamplerSettings& settings);

/// The sampler's view of the machine.
struct Clock {
  std::function<Seconds()> now;
  std::function<void(Seconds)> sleep;
  /// Whether the process was stopped, the machine slept or the page was hidden since the last call.
  std::function<bool()> was_suspended;

  /// The steady clock. It knows of a suspension only if a JavaScript host reports one.
  static Clock steady();
};

struct Reading {
  double ns = 0;
  /// True if the benchmark changed its timer, so that its earlier samples must be discarded.
  bool starts_over = false;
  /// True if the time is mostly spent on the host, so a slow sample says nothing about the device's
  /// heat.
  bool host_bound = false;
};

/// Takes one sample. If it throws, that benchmark ends and the others go on.
using Subject = std::function<Reading()>;

enum class Stop { converged, max_rounds, throttled };

/// The duration of each sample, and when it was taken, in seconds since sampling began.
struct Samples {
  std::vector<double> ns;
  std::vector<double> at_seconds;
};

/// All the samples of one benchmark. Samples that are much slower than the best are set aside.
struct Series {
  Samples kept;
  Samples set_aside;
  /// Samples dropped because the process was suspended during them.
  int dropped = 0;
  std::optional<Stop> stop;
  std::exception_ptr error;

  bool finished() const { return stop || error; }
  /// The times of the kept samples, and then of those that were set aside.
  std::vector<double> all_ns() const;
  /// Whether half of the samples or more disagree with the fastest.
  bool is_noisy() const;
};

/// Any of these callbacks may be left empty.
struct SamplerEvents {
  std::function<void(std::size_t subject, const Series&)> sampled;
  std::function<void(std::size_t subject, const Series&)> finished;
  std::function<void(int round, bool throttled)> round_ended;
  std::function<void(Seconds)> cooling_down;
  /// Called before each sample. Once it returns true, sampling ends, and unfinished series are
  /// returned with no `stop`.
  std::function<bool()> cancelled;
};

std::vector<Series> sample(std::span<const Subject> subjects, const SamplerSettings& settings,
                           const Clock& clock, const SamplerEvents& events = {});

}  // namespace gpuassay::measure
