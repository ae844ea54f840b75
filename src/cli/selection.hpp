// The catalogue as the commands see it.
#pragma once

#include <string>
#include <vector>

#include "bench/benchmark.hpp"
#include "measure/result_json.hpp"

namespace gpuassay::cli {

/// The benchmarks whose id or group matches any of `globs`, in catalogue order; all of them if
/// there is no glob. A glob that matches nothing is refused, since it is most likely a typing
/// mistake.
std::vector<bench::Benchmark> select_benchmarks(const std::vector<std::string>& globs);

/// Adds, as auxiliary, the ceilings of `benchmarks` that are not among them.
void append_ceilings(std::vector<bench::Benchmark>& benchmarks);

/// Keeps the first point of each curve.
std::vector<bench::Benchmark> one_for_each_id(std::vector<bench::Benchmark> benchmarks);

/// A benchmark's entry in the JSON of `list` and `explain`.
Json describe(const bench::Benchmark& benchmark);

}  // namespace gpuassay::cli
