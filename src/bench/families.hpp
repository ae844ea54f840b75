// The families of benchmarks. Each is defined in one file.
#pragma once

#include <vector>

#include "bench/benchmark.hpp"

namespace gpuassay::bench {

std::vector<Benchmark> arithmetic_probes();
std::vector<Benchmark> branch_probes();
std::vector<Benchmark> linear_memory_probes();
std::vector<Benchmark> irregular_probes();
std::vector<Benchmark> cache_probes();
std::vector<Benchmark> workgroup_memory_probes();
std::vector<Benchmark> texture_probes();
std::vector<Benchmark> atomic_probes();
std::vector<Benchmark> subgroup_probes();
std::vector<Benchmark> reduction_probes();
std::vector<Benchmark> workgroup_size_probes();
std::vector<Benchmark> layout_probes();
std::vector<Benchmark> tiling_probes();
std::vector<Benchmark> transfer_probes();
std::vector<Benchmark> fixed_cost_probes();
std::vector<Benchmark> integer_workloads();
std::vector<Benchmark> matrix_workloads();
std::vector<Benchmark> graph_workloads();
std::vector<Benchmark> layout_workloads();

/// It runs only in a sweep.
Benchmark madd();

/// Reads the matrix at once. With none it can be described, but not run.
Benchmark spmv_file(const std::optional<std::string>& path);

/// Keeps the device busy so that its clocks rise. No figure comes from it.
Kernel warm_up_load();

}  // namespace gpuassay::bench
