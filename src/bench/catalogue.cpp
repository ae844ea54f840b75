#include "bench/catalogue.hpp"

#include <algorithm>
#include <iterator>

#include "bench/families.hpp"

namespace gpuassay::bench {

std::vector<Benchmark> catalogue() {
  std::vector<Benchmark> all;
  for (const auto family : {arithmetic_probes, linear_memory_probes}) {
    std::ranges::move(family(), std::back_inserter(all));
  }
  return all;
}

}  // namespace gpuassay::bench
