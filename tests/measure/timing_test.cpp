// Statistics, calibration and the choice of timer.
#include <gmock/gmock.h>

#include <cmath>

#include "measure/calibration.hpp"
#include "measure/statistics.hpp"
#include "measure/timer.hpp"

namespace gpuassay::measure {
namespace {

TEST(Statistics, MatchAWorkedExample) {
  const Summary summary = summarize(std::vector<double>{9, 2, 4, 4, 5, 4, 7, 5});
  EXPECT_EQ(summary.min, 2);
  EXPECT_EQ(summary.median, 4.5);
  EXPECT_EQ(summary.mean, 5);
  EXPECT_EQ(summary.max, 9);
  EXPECT_NEAR(summary.deviation.value_or(0), 2.13809, 1e-5);
  EXPECT_NEAR(summary.interval95.value_or(0), 1.7875, 1e-4);
  EXPECT_FALSE(summarize(std::vector<double>{3}).deviation);
}

TEST(Statistics, TheIntervalFollowsStudentsTPastTheTable) {
  for (const auto& [count, t] : {std::pair{12, 2.2010}, {31, 2.0423}, {121, 1.9799}}) {
    std::vector<double> values(count);
    values[0] = count;  // The standard error is then 1.
    EXPECT_NEAR(summarize(values).interval95.value_or(0), t, 2e-4);
  }
}

TEST(Statistics, TheHeadlineNeedsASecondSampleWithinFivePercent) {
  EXPECT_EQ(headline(std::vector<double>{104, 100, 150}), 100);
  EXPECT_EQ(headline(std::vector<double>{106, 100, 107}), 106);
  EXPECT_EQ(headline(std::vector<double>{1, 100}), 100);
  EXPECT_EQ(headline(std::vector<double>{7}), 7);
}

TEST(Calibration, GrowsGentlyToTheTargetOnFastAndSlowDevices) {
  for (const double ns_per_unit : {0.01, 3.0, 4e5}) {
    std::uint64_t last = 1;
    const Calibrated found = calibrate({}, 1e7, [&](std::uint64_t size) {
      EXPECT_LE(size, 4 * std::exchange(last, size));
      const double ns = 5000 + ns_per_unit * static_cast<double>(size);
      EXPECT_LT(ns, 1.1e7);
      return ns;
    });
    EXPECT_GT(found.ns, 8e6);
    EXPECT_EQ(found.size, last);
  }
}

TEST(Calibration, AHiccupDoesNotEndTheSearch) {
  int calls = 0;
  const auto time = [&](std::uint64_t size) {
    return ++calls % 4 == 1 ? 5e8 : static_cast<double>(size);
  };
  EXPECT_GT(calibrate({}, 1e7, time).size, 8'000'000U);
}

TEST(Calibration, GoesOnToTheWantedSizeOnlyWhileThatIsSafe) {
  const auto time = [](std::uint64_t size) { return 1e6 * static_cast<double>(size); };
  EXPECT_EQ(calibrate({.min_size = 100}, 1e7, time).size, 100U);
  EXPECT_LE(calibrate({.min_size = 100000}, 1e7, time).ns, 250e6);
}

TEST(Calibration, StopsAtTheLargestSizeEvenIfNoTimePasses) {
  EXPECT_EQ(calibrate({.max_size = 1000}, 1e7, [](std::uint64_t) { return -5.0; }).size, 1000U);
}

TEST(WarmUp, RegainsDroppedClocksAndAcceptsThoseThatStayDown) {
  int calls = 0;
  EXPECT_EQ(regain_clocks(10, 2000, [&] { return ++calls < 40 ? 30.0 : 10.0; }), 10);
  EXPECT_EQ(calls, 40);
  EXPECT_EQ(regain_clocks(10, 2000, [] { return 12.0; }), 12);
}

TEST(WarmUp, OutlastsRisingClocksAndGivesUpOnEndlessOnes) {
  double spent = 0;
  warm_up(100, [&] {
    const double time = spent < 90 ? 30 : (spent < 180 ? 20 : 10);
    spent += time;
    return time;
  });
  EXPECT_EQ(spent, 300);

  double time = 100;
  int calls = 0;
  warm_up(100, [&] { return ++calls, time *= 0.98; });
  EXPECT_LT(calls, 30);
}

/// The first reading of a timer whose work takes these times in turn, and the timer that it used.
std::pair<double, Timer> first_reading(const std::vector<Timing>& timings) {
  CrossCheckedTimer timer;
  std::size_t next = 0;
  const Reading reading = timer.read([&] { return timings[std::min(next++, timings.size() - 1)]; });
  return {reading.ns, timer.timer()};
}

TEST(Timer, TrustsTimestampsThatTheWallClockBearsOut) {
  EXPECT_EQ(first_reading({{1060, 1000, 50}}), std::pair(1000.0, Timer::timestamp));
  EXPECT_EQ(first_reading({{9000, 1001, 50}, {1060, 1000, 50}}),
            std::pair(1000.0, Timer::timestamp));
}

TEST(Timer, FallsBackToTheWallClockLessTheOverhead) {
  for (const std::optional<double> stamp : {std::optional<double>{}, {0}, {-4}, {2000}, {25}}) {
    EXPECT_EQ(first_reading({{1060, stamp, 50}}), std::pair(1010.0, Timer::wall));
  }
}

TEST(Timer, AllowsForARuntimesDelayOnlyOnceTimestampsAreTrusted) {
  const auto timer_after = [](bool trusted, const Timing& timing) {
    CrossCheckedTimer timer(trusted);
    timer.read([&] { return timing; });
    return timer.timer();
  };
  EXPECT_EQ(timer_after(true, {5e6, 1e6, 50e3, 4e6}), Timer::timestamp);
  EXPECT_EQ(timer_after(false, {5e6, 1e6, 50e3, 4e6}), Timer::wall);
  EXPECT_EQ(timer_after(true, {9e6, 1e6, 50e3, 4e6}), Timer::wall);
}

TEST(Timer, AllowsForRoundingAndNeverReadsLessThanOneStep) {
  CrossCheckedTimer timer(false, {.wall_ns = 100, .timestamp_ns = 64});
  EXPECT_EQ(timer.read([] { return Timing{1000, 1152, 0}; }).ns, 1152);
  EXPECT_EQ(timer.read([] { return Timing{0, 0, 0}; }).ns, 100);
}

TEST(ClockStep, IsTheSmallestChange) {
  double calls = 0;
  // The third change skips a step, as when the thread loses its core.
  const auto now = [&] {
    ++calls;
    return 100 * (std::floor(calls / 7) + (calls >= 21 ? 1 : 0));
  };
  EXPECT_EQ(step_of_clock(now), 100);
}

TEST(ClockStep, LengthensASampleWithinBounds) {
  EXPECT_EQ(lengthened_sample_ns(10e6, 32), 10e6);
  EXPECT_DOUBLE_EQ(lengthened_sample_ns(2e6, 65536), 250 * 65536);
  EXPECT_EQ(lengthened_sample_ns(2e6, 1e6), 25e6);
  EXPECT_EQ(lengthened_sample_ns(10e6, 1e6), 50e6);
  EXPECT_EQ(lengthened_sample_ns(100e6, 1e6), 100e6);
}

TEST(Timer, StartsOverOnceAndNeverGoesBack) {
  CrossCheckedTimer timer;
  EXPECT_FALSE(timer.read([] { return Timing{1060, 1000, 50}; }).starts_over);
  EXPECT_TRUE(timer.read([] { return Timing{1060, 0, 50}; }).starts_over);
  const Reading later = timer.read([] { return Timing{1060, 1000, 50}; });
  EXPECT_FALSE(later.starts_over);
  EXPECT_EQ(later.ns, 1010);
}

}  // namespace
}  // namespace gpuassay::measure
