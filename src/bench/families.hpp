// The families of benchmarks. Each is defined in one file.
#pragma once

#include <vector>

#include "bench/definition.hpp"
#include "graph/files/read.hpp"

namespace gpuassay::bench {

std::vector<Definition> arithmetic_probes();
std::vector<Definition> matrix_probes();
std::vector<Definition> branch_probes();
std::vector<Definition> linear_memory_probes();
std::vector<Definition> irregular_probes();
std::vector<Definition> cache_probes();
std::vector<Definition> workgroup_memory_probes();
std::vector<Definition> texture_probes();
std::vector<Definition> atomic_probes();
std::vector<Definition> subgroup_probes();
std::vector<Definition> reduction_probes();
std::vector<Definition> workgroup_size_probes();
std::vector<Definition> layout_probes();
std::vector<Definition> tiling_probes();
std::vector<Definition> transfer_probes();
std::vector<Definition> fixed_cost_probes();
std::vector<Definition> integer_workloads();
std::vector<Definition> sort_workloads();
std::vector<Definition> selection_workloads();
std::vector<Definition> matmul_workloads();
std::vector<Definition> matvec_workloads();
std::vector<Definition> spmv_workloads();
std::vector<Definition> graph_workloads();
std::vector<Definition> layout_workloads();

/// The multiply-add benchmark, which runs only in a sweep.
Definition madd();

/// A user's matrix, and the path that it was read from.
struct NamedMatrix {
  std::string path;
  std::shared_ptr<const graph::MatrixFile> file;
};

/// With no matrix, the benchmark can be described but not run.
Definition spmv_file(const std::optional<NamedMatrix>& matrix);

/// A kernel that keeps the device busy so that its clocks rise. Its time is not reported.
KernelVariant warm_up_load();

}  // namespace gpuassay::bench
