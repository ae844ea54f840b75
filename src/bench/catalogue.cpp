#include "bench/catalogue.hpp"

#include <algorithm>
#include <iterator>

#include "bench/families.hpp"

namespace gpuassay::bench {

std::vector<Definition> catalogue() {
  std::vector<Definition> all;
  for (const auto family :
       {arithmetic_probes, matrix_probes,  branch_probes,           linear_memory_probes,
        irregular_probes,  cache_probes,   workgroup_memory_probes, texture_probes,
        subgroup_probes,   atomic_probes,  reduction_probes,        workgroup_size_probes,
        layout_probes,     tiling_probes,  transfer_probes,         fixed_cost_probes,
        integer_workloads, sort_workloads, selection_workloads,     matmul_workloads,
        matvec_workloads,  spmv_workloads, graph_workloads,         layout_workloads}) {
    std::ranges::move(family(), std::back_inserter(all));
  }
  return all;
}

}  // namespace gpuassay::bench
