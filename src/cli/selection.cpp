#include "cli/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "bench/catalogue.hpp"
#include "cli/isolate.hpp"

namespace gpuassay::cli {

std::vector<bench::Benchmark> select_benchmarks(const std::vector<std::string>& globs) {
  return select(bench::catalogue(), globs, "benchmark", "`gpuassay list` shows them all");
}

std::vector<AdapterInfo> adapters_to_use(const AdapterChoice& choice, Spread spread) {
  std::vector<AdapterInfo> adapters = all_adapters();
  AdapterInfo best;
  try {
    best = gpu::choose_adapter(adapters, choice);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_argument) throw;
    throw Error(error.code(), fmt::format("--adapter: {}", error.what()));
  }
  std::erase_if(adapters, [&](const AdapterInfo& adapter) {
    if (spread == Spread::one) return adapter.index != best.index;
    if (spread == Spread::each_card)
      return adapter.backend != best.backend || adapter.is_software() != best.is_software();
    return adapter.backend != choice.backend.value_or(adapter.backend) ||
           (choice.require_gpu && adapter.is_software());
  });
  return adapters;
}

void append_ceilings(std::vector<bench::Benchmark>& benchmarks) {
  std::set<std::string> missing;
  for (const bench::Benchmark& benchmark : benchmarks) {
    if (benchmark.ceiling) missing.insert(benchmark.ceiling->id);
  }
  for (const bench::Benchmark& benchmark : benchmarks) missing.erase(benchmark.id);
  for (bench::Benchmark& probe : bench::catalogue()) {
    if (missing.contains(probe.id)) benchmarks.emplace_back(std::move(probe)).auxiliary = true;
  }
}

std::vector<bench::Benchmark> one_for_each_id(std::vector<bench::Benchmark> benchmarks) {
  const auto later_points = std::ranges::unique(benchmarks, {}, &bench::Benchmark::id);
  benchmarks.erase(later_points.begin(), later_points.end());
  return benchmarks;
}

Json describe(const bench::Benchmark& benchmark) {
  Json entry{{"id", benchmark.id},           {"group", benchmark.group},
             {"unit", benchmark.unit},       {"summary", benchmark.summary},
             {"counted", benchmark.counted}, {"checked", benchmark.checked},
             {"needs", Json::array()}};
  for (const Feature feature : benchmark.needs) entry["needs"].push_back(name(feature));
  return entry;
}

}  // namespace gpuassay::cli
