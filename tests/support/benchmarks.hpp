#pragma once

#include <algorithm>

#include "bench/catalogue.hpp"
#include "bench/run.hpp"

namespace gpuassay::test {

inline constexpr std::uint64_t small_budget = 64 << 20;

inline bench::Definition benchmark(const std::string& id) {
  const auto all = bench::catalogue();
  return all.at(std::ranges::find(all, id, &bench::Definition::id) - all.begin());
}

/// The ids of the arithmetic probes.
inline std::vector<std::string> chain_probes() {
  std::vector<std::string> ids;
  for (const bench::Definition& entry : bench::catalogue()) {
    if (entry.kernels.front().shape.contains("steps_per_trip")) ids.push_back(entry.id);
  }
  return ids;
}

/// The rows of a quick run.
inline std::vector<measure::Row> run_quickly(const Context& context,
                                             const std::vector<bench::Definition>& benchmarks,
                                             std::uint64_t budget = small_budget) {
  measure::Settings settings = bench::default_settings(AdapterType::cpu, true);
  settings.memory_budget = budget;
  std::vector<measure::Row> rows(benchmarks.size());
  bench::run(context, benchmarks, settings, measure::Clock::steady(),
             {.finished = [&](std::size_t i, const measure::Row& row) { rows[i] = row; }});
  return rows;
}

/// An id as the name of a test.
inline std::string test_name(std::string id) {
  std::ranges::replace(id, '-', '_');
  return id;
}

}  // namespace gpuassay::test
