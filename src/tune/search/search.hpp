// Looks for the fastest configuration within a budget. Each problem size is searched in turn:
// stages of new configurations are timed briefly, and then the finalists are measured in full.
#pragma once

#include "bench/sweep.hpp"
#include "tune/plan/plan.hpp"

namespace gpuassay::tune {

struct Budget {
  /// For the whole job.
  std::optional<measure::Seconds> time{};
  /// How many configurations to try at each problem size.
  std::optional<std::uint64_t> count{};
};

/// The points at which to check a spec before a search: the first of each problem, which its
/// reference takes, and a few more from all over the first problem.
std::vector<measure::Fields> points_to_vet(const Spec& spec);

/// `define` makes the benchmarks for some points.
bench::Search search_of(
    std::shared_ptr<const Spec> spec, Budget budget,
    std::function<std::vector<bench::Definition>(std::span<const measure::Fields>)> define);

}  // namespace gpuassay::tune
