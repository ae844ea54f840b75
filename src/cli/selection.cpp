#include "cli/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "bench/catalogue.hpp"
#include "bench/families.hpp"
#include "cli/isolate.hpp"
#include "cli/launch.hpp"

namespace gpuassay::cli {

std::vector<bench::Benchmark> select_benchmarks(const std::vector<std::string>& globs,
                                                const std::optional<std::string>& matrix) {
  if (matrix) {
    std::vector<std::string> others = globs;
    std::erase(others, "spmv-file");
    auto chosen = others.empty() ? std::vector<bench::Benchmark>() : select_benchmarks(others, {});
    chosen.push_back(bench::spmv_file(matrix));
    return chosen;
  }
  if (std::ranges::count(globs, "spmv-file") > 0)
    throw Error(ErrorCode::invalid_argument, "spmv-file needs --matrix FILE");
  if (std::ranges::count(globs, "madd") > 0)
    throw Error(ErrorCode::invalid_argument, "madd is a sweep; use `gpuassay sweep madd`");
  return select(bench::catalogue(), globs, "benchmark", "`gpuassay list` shows them all");
}

std::vector<AdapterInfo> adapters_to_use(const AdapterChoice& choice, Spread spread) {
  if (choice.index_or_name == by_local_rank) {
    const std::size_t rank = local_rank();
    const auto cards = adapters_to_use(
        {.backend = choice.backend, .require_gpu = choice.require_gpu}, Spread::each_card);
    if (rank < cards.size()) return {cards[rank]};
    throw Error(ErrorCode::invalid_argument,
                fmt::format("--adapter local-rank: the rank is {}, and this process sees {} "
                            "card{}; start one task for each card, and let each see them all",
                            rank, cards.size(), cards.size() == 1 ? "" : "s"));
  }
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

void append_ceilings(std::vector<bench::Benchmark>& benchmarks, std::size_t batch) {
  std::set<std::string> missing;
  for (const bench::Benchmark& benchmark : benchmarks) {
    if (benchmark.ceiling) missing.insert(benchmark.ceiling->id);
    if (benchmark.other_ceiling) missing.insert(benchmark.other_ceiling->id);
  }
  for (const bench::Benchmark& benchmark : benchmarks) {
    if (benchmark.params.empty()) missing.erase(benchmark.id);
  }
  for (bench::Benchmark& probe : bench::catalogue()) {
    probe.auxiliary = true;
    probe.batch = batch;
    if (missing.contains(probe.id)) benchmarks.push_back(std::move(probe));
  }
}

std::vector<bench::Benchmark> listed_benchmarks(const std::vector<std::string>& globs) {
  std::vector<bench::Benchmark> all = bench::catalogue();
  const auto later_points = std::ranges::unique(all, {}, &bench::Benchmark::id);
  all.erase(later_points.begin(), later_points.end());
  all.push_back(bench::madd());
  all.push_back(bench::spmv_file({}));
  return select(std::move(all), globs, "benchmark", "`gpuassay list` shows them all");
}

bench::Benchmark the_benchmark(const std::string& id) {
  const std::vector<bench::Benchmark> matches = listed_benchmarks({id});
  if (matches.size() == 1) return matches.front();
  throw Error(ErrorCode::invalid_argument,
              fmt::format("\"{}\" matches {} benchmarks; name one, such as {}", id, matches.size(),
                          matches.front().id));
}

Json describe(const bench::Benchmark& benchmark) {
  Json entry{{"id", benchmark.id},           {"group", benchmark.group},
             {"unit", benchmark.unit},       {"summary", benchmark.summary},
             {"counted", benchmark.counted}, {"checked", benchmark.checked},
             {"needs", Json::array()},       {"axes", Json::array()}};
  for (const bench::Parameter& parameter : benchmark.kernels.front().parameters)
    entry["axes"].push_back({{"name", parameter.name}, {"meaning", parameter.meaning}});
  for (const Feature feature : benchmark.needs) entry["needs"].push_back(name(feature));
  return entry;
}

}  // namespace gpuassay::cli
