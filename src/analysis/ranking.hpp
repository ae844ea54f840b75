// Which configuration of a user's kernel is the fastest.
#pragma once

#include <vector>

#include "measure/result.hpp"

namespace gpuassay::analysis {

/// The configurations of one problem size. The numbers are indices of rows.
struct Ranking {
  std::string id;
  measure::Fields problem;
  /// The rows that have a time, in the order of `standing_of`. None computed a wrong answer.
  std::vector<std::size_t> timed{};
  /// How many rows at the start of `timed` are within the noise of the fastest, counting the
  /// fastest. It is 1 if there is a clear winner.
  std::size_t tied = 0;
  std::vector<std::size_t> untimed{};
};

std::vector<Ranking> rank(const measure::Result& result);

/// The winner of each ranking, in the form that the result file holds.
std::vector<measure::Winner> winners(const measure::Result& result);

/// The best time of one run of the kernel. The row must have figures.
double seconds_per_run(const measure::Row& row);

/// Orders rows that have figures: the verified ones come first, and of those the fastest.
std::pair<bool, double> standing_of(const measure::Row& row);

}  // namespace gpuassay::analysis
