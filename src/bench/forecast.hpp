#pragma once

#include <algorithm>
#include <array>

#include "measure/sampler.hpp"

namespace gpuassay::bench {

/// Estimates the time left in a run from the steps of each kind that remain.
class Forecast {
 public:
  enum Step { compile, calibrate, sample };

  /// Records that `count` steps of this kind remain. `guess` is the time assumed for each step
  /// until real timings outweigh it.
  void expect(Step step, double count, measure::Seconds guess) {
    kinds_.at(step).left = count;
    kinds_.at(step).guess = guess;
  }

  void remaining(Step step, double count) { kinds_.at(step).left = count; }

  void done(Step step, measure::Seconds took) {
    Kind& kind = kinds_.at(step);
    kind.left = std::max(0.0, kind.left - 1);
    kind.done += 1;
    kind.spent += took;
  }

  measure::Seconds left() const {
    measure::Seconds total{};
    for (const Kind& kind : kinds_)
      total += kind.left * (kind.spent + kind.guess) / (kind.done + 1);
    return total;
  }

 private:
  struct Kind {
    double left = 0;
    double done = 0;
    measure::Seconds guess{};
    measure::Seconds spent{};
  };

  std::array<Kind, 3> kinds_{};
};

}  // namespace gpuassay::bench
