#include "measure/sampler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "base/pause.hpp"
#include "gpuassay/error.hpp"
#include "measure/statistics.hpp"

namespace gpuassay::measure {
namespace {

constexpr int max_retries = 100;

/// A noisy benchmark that would otherwise be finished continues until it has this many samples. All
/// such extra samples together may take as long as the regular samples have taken, or
/// `min_time_for_extra_samples` if that is more.
constexpr std::size_t samples_when_noisy = 8;
constexpr Seconds min_time_for_extra_samples{1};

void set_slowest_aside(Series& series) {
  Samples& kept = series.kept;
  const auto slowest = std::ranges::max_element(kept.ns) - kept.ns.begin();
  for (const auto list : {&Samples::ns, &Samples::at_seconds}) {
    (series.set_aside.*list).push_back((kept.*list)[slowest]);
    (kept.*list).erase((kept.*list).begin() + slowest);
  }
}

bool has_converged(std::span<const double> kept, const SamplerSettings& settings) {
  if (std::ssize(kept) < settings.min_rounds || std::ssize(kept) <= settings.stable_rounds) {
    return false;
  }
  const std::optional<double> best = confirmed_best(kept);
  const auto earlier = kept.first(kept.size() - settings.stable_rounds);
  const double allowed = 1 - settings.improvement_tolerance;
  // A new record that nothing confirms yet may be real, so it too keeps the benchmark going.
  return best && *best >= headline(earlier) * allowed &&
         std::ranges::min(kept) >= std::ranges::min(earlier) * allowed;
}

std::optional<Stop> stop_reason(const Series& series, const SamplerSettings& settings) {
  if (has_converged(series.kept.ns, settings)) return Stop::converged;
  const auto kept = std::ssize(series.kept.ns);
  const auto attempts = kept + std::ssize(series.set_aside.ns);
  if (kept >= settings.max_rounds || attempts / 2 >= settings.max_rounds) return Stop::max_rounds;
  return std::nullopt;
}

template <class Event, class... Arguments>
void notify(const Event& event, const Arguments&... arguments) {
  if (event) event(arguments...);
}

class Sampler {
 public:
  Sampler(std::span<const Subject> subjects, const SamplerSettings& settings, const Clock& clock,
          const SamplerEvents& events)
      : subjects_(subjects), settings_(settings), clock_(clock), events_(events) {}

  std::vector<Series> run() {
    std::mt19937 random(settings_.seed);
    int cooldowns = 0;
    for (int round = 1; !unfinished().empty(); ++round) {
      std::vector<std::size_t> order = unfinished();
      std::ranges::shuffle(order, random);
      int set_aside = 0;
      for (const std::size_t subject : order) {
        if (events_.cancelled && events_.cancelled()) return series_;
        set_aside += take_sample(subject) ? 1 : 0;
      }
      const bool throttled = set_aside >= 2 && set_aside >= settings_.throttled_fraction *
                                                                static_cast<double>(order.size());
      notify(events_.round_ended, round, throttled);
      if (!throttled || unfinished().empty()) continue;
      if (cooldowns++ < settings_.max_cooldowns) {
        notify(events_.cooling_down, settings_.cooldown);
        clock_.sleep(settings_.cooldown);
        continue;
      }
      for (const std::size_t subject : unfinished()) {
        series_[subject].stop = Stop::throttled;
        notify(events_.finished, subject, series_[subject]);
      }
    }
    return series_;
  }

 private:
  std::vector<std::size_t> unfinished() const {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < series_.size(); ++i) {
      if (!series_[i].finished()) indices.push_back(i);
    }
    return indices;
  }

  Reading read_awake(const Subject& subject, Series& series) {
    for (int attempt = 0; attempt < max_retries; ++attempt) {
      const Seconds pause = last_sample_ + settings_.idle_gap - clock_.now();
      if (pause > Seconds::zero()) clock_.sleep(pause);
      clock_.was_suspended();  // Clears the flag: a suspension between samples is harmless.
      const Reading reading = subject();
      last_sample_ = clock_.now();
      if (reading.starts_over) series.kept = series.set_aside = {};
      if (!clock_.was_suspended()) return reading;
      ++series.dropped;
    }
    throw std::runtime_error(
        fmt::format("the process was suspended during {} samples in a row", max_retries));
  }

  bool needs_extra_sample(const Series& series) const {
    return series.is_noisy() && series.all_ns().size() < samples_when_noisy &&
           extra_time_ < std::max(regular_time_, min_time_for_extra_samples);
  }

  /// Returns whether the sample was set aside in a way that heat could explain.
  bool take_sample(std::size_t subject) {
    Series& series = series_[subject];
    const bool is_extra = stop_reason(series, settings_).has_value();
    const Seconds began = clock_.now();
    bool suggests_heat = false;
    try {
      const Reading reading = read_awake(subjects_[subject], series);
      const double ns = reading.ns;
      if (!std::isfinite(ns) || ns <= 0) {
        throw std::runtime_error(fmt::format("the timer gave {} ns", ns));
      }
      const std::optional<double> best = confirmed_best(series.kept.ns);
      const bool slow = best && ns > *best * (1 + settings_.throttle_threshold);
      suggests_heat = slow && !reading.host_bound && !is_extra;
      Samples& samples = slow ? series.set_aside : series.kept;
      samples.ns.push_back(ns);
      samples.at_seconds.push_back((last_sample_ - start_).count());
      if (std::ssize(series.kept.ns) > settings_.max_rounds) set_slowest_aside(series);
      (is_extra ? extra_time_ : regular_time_) += last_sample_ - began;
      if (!needs_extra_sample(series)) series.stop = stop_reason(series, settings_);
    } catch (const std::exception&) {
      series.error = std::current_exception();
    }
    if (!series.error) notify(events_.sampled, subject, series);
    if (series.finished()) notify(events_.finished, subject, series);
    return suggests_heat;
  }

  std::span<const Subject> subjects_;
  const SamplerSettings& settings_;
  const Clock& clock_;
  const SamplerEvents& events_;
  std::vector<Series> series_{subjects_.size()};
  Seconds start_ = clock_.now();
  Seconds last_sample_ = start_;
  Seconds regular_time_{};
  Seconds extra_time_{};
};

}  // namespace

std::vector<double> Series::all_ns() const {
  std::vector<double> all = kept.ns;
  all.insert(all.end(), set_aside.ns.begin(), set_aside.ns.end());
  return all;
}

bool Series::is_noisy() const { return !kept.ns.empty() && spread(all_ns()) > agreement; }

Clock Clock::steady() {
  return {.now = [] { return Seconds(std::chrono::steady_clock::now().time_since_epoch()); },
          .sleep = base::sleep,
          .was_suspended = base::was_held_back};
}

void validate(const SamplerSettings& settings) {
  const auto require = [](bool holds, const std::string& message) {
    if (!holds) throw Error(ErrorCode::invalid_argument, message);
  };
  const auto is_duration = [](Seconds time) { return time.count() >= 0 && time.count() <= 3600; };
  require(settings.min_rounds >= 1, "min-rounds must be at least 1");
  require(settings.max_rounds >= settings.min_rounds,
          fmt::format("max-rounds ({}) must be at least min-rounds ({})", settings.max_rounds,
                      settings.min_rounds));
  require(settings.stable_rounds >= 1, "stable-rounds must be at least 1");
  require(settings.improvement_tolerance >= 0 && settings.improvement_tolerance < 1,
          "improvement-tolerance must be at least 0% and under 100%");
  require(settings.throttle_threshold > 0, "throttle-threshold must be over 0%");
  require(settings.throttled_fraction > 0 && settings.throttled_fraction <= 1,
          "throttled-fraction must be over 0% and at most 100%");
  require(is_duration(settings.cooldown), "cooldown must be from 0 s to an hour");
  require(settings.max_cooldowns >= 0, "max-cooldowns must not be negative");
  require(is_duration(settings.idle_gap), "idle-gap must be from 0 s to an hour");
}

std::vector<Series> sample(std::span<const Subject> subjects, const SamplerSettings& settings,
                           const Clock& clock, const SamplerEvents& events) {
  validate(settings);
  return Sampler(subjects, settings, clock, events).run();
}

}  // namespace gpuassay::measure
