#include "measure/sampler.hpp"

#include <cmath>
#include <numeric>
#include <set>

#include "measure/statistics.hpp"
#include "support/errors.hpp"

namespace gpuassay::measure {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;

class Sampler : public testing::Test {
 protected:
  /// Gives these times in turn, and then the last for ever.
  Subject scripted(const std::vector<double>& times) {
    return [this, times, next = std::size_t{0}]() mutable {
      now += Seconds(0.01);
      return Reading{times[std::min(next++, times.size() - 1)]};
    };
  }

  /// Gets 2% faster in each of its first samples, so that it does not converge early, and takes
  /// twice as long while the device is hot.
  Subject sensitive_to_heat() {
    return [this, count = 0]() mutable {
      now += Seconds(0.01);
      return Reading{hot ? 200 : 100 * std::pow(0.98, std::min(count++, 2))};
    };
  }

  std::vector<Series> run(const std::vector<Subject>& subjects) {
    const Clock clock{.now = [this] { return now; },
                      .sleep =
                          [this](Seconds time) {
                            now += time;
                            sleeps.push_back(time.count());
                            if (recovers) hot = false;
                          },
                      .was_suspended = [this] { return std::exchange(suspended, false); }};
    return sample(subjects, settings, clock, events);
  }

  SamplerSettings settings;
  SamplerEvents events;
  Seconds now{};
  std::vector<double> sleeps;
  bool suspended = false;
  bool hot = false;
  bool recovers = false;
};

TEST_F(Sampler, ASteadyBenchmarkConvergesAtMinRounds) {
  const Series series = run({scripted({100, 99.5, 100.2})})[0];
  EXPECT_EQ(series.stop, Stop::converged);
  EXPECT_THAT(series.kept.ns, ElementsAre(100, 99.5, 100.2));
  EXPECT_THAT(sleeps, IsEmpty());
}

TEST_F(Sampler, AnImprovementRestartsTheStableRounds) {
  const Series series = run({scripted({100, 100, 97})})[0];
  EXPECT_EQ(series.stop, Stop::converged);
  EXPECT_THAT(series.kept.ns, ElementsAre(100, 100, 97, 97, 97));
}

TEST_F(Sampler, OneThatKeepsImprovingStopsAtMaxRounds) {
  double time = 100;
  const Series series = run({[&] { return Reading{time *= 0.98}; }})[0];
  EXPECT_EQ(series.stop, Stop::max_rounds);
  EXPECT_EQ(series.kept.ns.size(), 10U);
}

TEST_F(Sampler, AFalselyShortSampleNeitherWinsNorDisqualifies) {
  for (const auto& times : {std::vector<double>{1, 100}, {100, 1, 100}, {100, 100, 1, 100}}) {
    const Series series = run({scripted(times)})[0];
    EXPECT_EQ(series.stop, Stop::converged);
    EXPECT_EQ(headline(series.kept.ns), 100);
    EXPECT_THAT(series.set_aside.ns, IsEmpty());
  }
}

TEST_F(Sampler, SamplesThatDisagreeAreFollowedByMore) {
  settings = {.min_rounds = 2, .max_rounds = 2, .stable_rounds = 1};
  const auto all = run({scripted({100}), scripted({150, 100}), scripted({100, 150, 200, 250})});
  EXPECT_EQ(all[0].all_ns().size(), 2U);
  EXPECT_THAT(all[1].kept.ns, ElementsAre(100, 100));
  EXPECT_FALSE(all[1].is_noisy());
  EXPECT_EQ(all[2].all_ns().size(), 8U);
  EXPECT_TRUE(all[2].is_noisy());
}

TEST_F(Sampler, ExtraSamplesTakeNoLongerThanTheRegularOnes) {
  settings = {.min_rounds = 2, .max_rounds = 2, .stable_rounds = 1};
  double time = 100;
  const Series series = run({[&] {
    now += Seconds(10);
    return Reading{time *= 1.5};
  }})[0];
  EXPECT_EQ(series.all_ns().size(), 4U);
  EXPECT_TRUE(series.is_noisy());
}

TEST_F(Sampler, OneNoisyBenchmarkIsNotHeat) {
  const auto all = run({scripted({100, 100, 150}), scripted({50})});
  EXPECT_THAT(sleeps, IsEmpty());
  EXPECT_EQ(all[0].stop, Stop::max_rounds);
  EXPECT_EQ(all[0].kept.ns.size(), 2U);
  EXPECT_EQ(all[0].set_aside.ns.size(), 18U);
  EXPECT_EQ(all[1].stop, Stop::converged);
}

TEST_F(Sampler, TwoSlowSamplesAmongManyAreNotHeat) {
  const Subject noisy = scripted({100, 100, 150, 100});
  run({noisy, noisy, scripted({1}), scripted({2}), scripted({3})});
  EXPECT_THAT(sleeps, IsEmpty());
}

TEST_F(Sampler, SlowSamplesOfTheHostAreNotHeat) {
  const Subject on_host = [noisy = scripted({100, 100, 150, 100})] {
    return Reading{.ns = noisy().ns, .host_bound = true};
  };
  EXPECT_THAT(run({on_host, on_host})[0].set_aside.ns, ElementsAre(150));
  EXPECT_THAT(sleeps, IsEmpty());
}

TEST_F(Sampler, ADeviceThatHeatsGetsACooldownAndRecovers) {
  recovers = true;
  std::vector<bool> throttled;
  std::vector<double> cooldowns;
  events.cooling_down = [&](Seconds time) { cooldowns.push_back(time.count()); };
  events.round_ended = [&](int round, bool was_throttled) {
    throttled.push_back(was_throttled);
    if (round == 2) hot = true;
  };
  for (const Series& series :
       run({sensitive_to_heat(), sensitive_to_heat(), sensitive_to_heat()})) {
    EXPECT_EQ(series.stop, Stop::converged);
    EXPECT_THAT(series.set_aside.ns, ElementsAre(200));
    EXPECT_DOUBLE_EQ(headline(series.kept.ns), 96.04);
  }
  EXPECT_THAT(sleeps, ElementsAre(3));
  EXPECT_THAT(cooldowns, ElementsAre(3));
  EXPECT_THAT(throttled, ElementsAre(false, false, true, false, false, false));
}

TEST_F(Sampler, ADeviceThatNeverRecoversKeepsItsBest) {
  events.round_ended = [&](int round, bool) { hot = round >= 2; };
  int finished = 0;
  events.finished = [&](std::size_t, const Series&) { ++finished; };
  for (const Series& series : run({sensitive_to_heat(), sensitive_to_heat()})) {
    EXPECT_EQ(series.stop, Stop::throttled);
    EXPECT_THAT(series.kept.ns, ElementsAre(100, 98));
    EXPECT_EQ(series.set_aside.ns.size(), 4U);
  }
  EXPECT_THAT(sleeps, ElementsAre(3, 3, 3));
  EXPECT_EQ(finished, 2);
}

TEST_F(Sampler, ASampleDuringWhichTheProcessWasSuspendedIsRetried) {
  int calls = 0;
  suspended = true;  // Before the first sample, which it must not cost.
  const Series series = run({[&] {
    suspended = ++calls == 2;
    return Reading{suspended ? 5e9 : 100};
  }})[0];
  EXPECT_THAT(series.kept.ns, ElementsAre(100, 100, 100));
  EXPECT_THAT(series.set_aside.ns, IsEmpty());
  EXPECT_EQ(series.dropped, 1);
}

TEST_F(Sampler, AProcessThatIsAlwaysSuspendedEndsWithAnError) {
  EXPECT_TRUE(run({[&] {
                suspended = true;
                return Reading{100};
              }})[0]
                  .error);
}

TEST_F(Sampler, ABenchmarkThatThrowsDoesNotEndTheOthers) {
  const auto all =
      run({[]() -> Reading { throw Error(ErrorCode::too_large, "boom"); }, scripted({7})});
  EXPECT_THAT([&] { std::rethrow_exception(all[0].error); },
              test::throws(ErrorCode::too_large, "boom"));
  EXPECT_FALSE(all[0].stop);
  EXPECT_EQ(all[1].stop, Stop::converged);
}

TEST_F(Sampler, AnImpossibleTimeIsAnError) {
  for (const double time : {0.0, -1.0, std::nan(""), HUGE_VAL}) {
    EXPECT_TRUE(run({scripted({100, time})})[0].error) << time;
  }
}

TEST_F(Sampler, AChangeOfTimerDropsTheEarlierSamples) {
  int calls = 0;
  const Series series = run({[&] {
    ++calls;
    return Reading{calls < 3 ? 10.0 : 100.0, calls == 3};
  }})[0];
  EXPECT_THAT(series.kept.ns, ElementsAre(100, 100, 100));
}

TEST_F(Sampler, EachRoundHasEveryBenchmarkInAFreshOrderThatTheSeedDecides) {
  const auto order_for = [&](std::uint32_t seed) {
    settings.seed = seed;
    std::vector<std::vector<std::size_t>> rounds(1);
    events.sampled = [&](std::size_t subject, const Series&) { rounds.back().push_back(subject); };
    events.round_ended = [&](int, bool) { rounds.emplace_back(); };
    run(std::vector<Subject>(8, scripted({1})));
    rounds.pop_back();
    return rounds;
  };
  const auto rounds = order_for(1);
  EXPECT_THAT(rounds, Each(testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5, 6, 7)));
  EXPECT_EQ(std::set(rounds.begin(), rounds.end()).size(), 3U);
  EXPECT_EQ(rounds, order_for(1));
  EXPECT_NE(rounds, order_for(2));
}

TEST_F(Sampler, TheIdleGapSeparatesSamples) {
  settings.idle_gap = Seconds(0.1);
  const auto near = [](double x) { return testing::DoubleNear(x, 1e-12); };
  EXPECT_THAT(run({scripted({1})})[0].kept.at_seconds,
              ElementsAre(near(0.11), near(0.22), near(0.33)));
}

TEST_F(Sampler, CancellingKeepsWhatWasFinished) {
  bool cancelled = false;
  events.finished = [&](std::size_t, const Series&) { cancelled = true; };
  events.cancelled = [&] { return cancelled; };
  const auto all = run({scripted({1}), scripted({2}), scripted({3})});
  EXPECT_EQ(std::ranges::count_if(all, &Series::finished), 1);
}

TEST_F(Sampler, BadSettingsAreRefusedByName) {
  settings.max_rounds = 2;
  EXPECT_THAT([&] { run({}); }, test::throws(ErrorCode::invalid_argument, "max-rounds"));
  settings = {.min_rounds = 0};
  EXPECT_THAT([&] { run({}); }, test::throws(ErrorCode::invalid_argument, "min-rounds"));
  settings = {.throttle_threshold = std::nan("")};
  EXPECT_THAT([&] { run({}); }, test::throws(ErrorCode::invalid_argument, "throttle-threshold"));
}

}  // namespace
}  // namespace gpuassay::measure
