// Which configuration of a user's kernel is the fastest.
#pragma once

#include <vector>

#include "measure/result.hpp"

namespace gpuassay::measure {

/// The configurations of one problem size. The numbers are indices of rows.
struct Ranking {
  std::string id;
  Fields problem;
  /// The fastest first. None of them computed a wrong answer.
  std::vector<std::size_t> timed{};
  /// How many of the first cannot be told apart: each has a sample within 1% of the winner's
  /// median.
  std::size_t tied = 0;
  std::vector<std::size_t> untimed{};
};

std::vector<Ranking> rank(const Result& result);

/// The best time of one run of the kernel. The row has figures.
double seconds_per_run(const Row& row);

}  // namespace gpuassay::measure
