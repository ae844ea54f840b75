// Which configuration of a user's kernel is the fastest.
#pragma once

#include <vector>

#include "measure/result.hpp"

namespace gpuassay::analysis {

/// The configurations of one problem size. The numbers are indices of rows.
struct Ranking {
  std::string id;
  measure::Fields problem;
  /// The fastest first. None of them computed a wrong answer.
  std::vector<std::size_t> timed{};
  /// How many of the first cannot be told apart for noise. It is 1 if there is a clear winner.
  std::size_t tied = 0;
  std::vector<std::size_t> untimed{};
};

std::vector<Ranking> rank(const measure::Result& result);

/// The head of each ranking, as the result file holds it.
std::vector<measure::Winner> winners(const measure::Result& result);

/// The best time of one run of the kernel. The row has figures.
double seconds_per_run(const measure::Row& row);

}  // namespace gpuassay::analysis
