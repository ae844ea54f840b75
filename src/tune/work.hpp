// What the benchmarks of all users' kernels share: how their work is counted and timed.
#pragma once

#include "bench/definition.hpp"
#include "bench/repeated_passes.hpp"

namespace gpuassay::tune {

/// What one run does, as far as the user has said.
struct Work {
  double operations = 0;
  double bytes = 0;
};

inline constexpr std::uint64_t max_runs_in_a_sample = 256;

/// A benchmark with no kernel yet. It reports operations per second if the user gave operations,
/// otherwise bytes per second if the user gave bytes, and otherwise seconds.
bench::Definition benchmark_for(const std::string& name, const measure::Fields& point, Work work,
                                const std::string& arithmetic);

/// A job with no check yet. One sample times `passes`, which runs the user's kernel `runs` times.
bench::Job job_of(const bench::Workbench& bench, const bench::RepeatedPasses& passes,
                  std::uint64_t runs, Work work);

}  // namespace gpuassay::tune
