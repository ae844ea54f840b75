#include "workflow/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/glob.hpp"
#include "base/options.hpp"
#include "bench/catalogue.hpp"

namespace gpuassay::workflow {

std::vector<bench::Definition> select_benchmarks(const std::vector<std::string>& globs,
                                                 const std::optional<bench::NamedMatrix>& matrix) {
  if (matrix) {
    std::vector<std::string> others = globs;
    std::erase(others, "spmv-file");
    auto chosen = others.empty() ? std::vector<bench::Definition>() : select_benchmarks(others, {});
    chosen.push_back(bench::spmv_file(matrix));
    return chosen;
  }
  if (std::ranges::count(globs, "spmv-file") > 0)
    throw Error(ErrorCode::invalid_argument, "spmv-file needs " + base::option("matrix", "FILE"));
  if (std::ranges::count(globs, "madd") > 0)
    throw Error(ErrorCode::invalid_argument, "madd is a sweep; use `gpuassay sweep madd`");
  return base::select(bench::catalogue(), globs, "benchmark", "`gpuassay list` shows them all");
}

void append_ceilings(std::vector<bench::Definition>& benchmarks, std::size_t batch) {
  std::set<std::string> missing;
  for (const bench::Definition& benchmark : benchmarks) {
    for (const auto& ceiling :
         {benchmark.ceiling, benchmark.matrix_ceiling, benchmark.memory_ceiling}) {
      if (ceiling) missing.insert(ceiling->id);
    }
  }
  for (const bench::Definition& benchmark : benchmarks) {
    if (benchmark.params.empty()) missing.erase(benchmark.id);
  }
  if (missing.empty()) return;
  for (bench::Definition& probe : bench::catalogue()) {
    probe.auxiliary = true;
    probe.batch = batch;
    if (missing.contains(probe.id)) benchmarks.push_back(std::move(probe));
  }
}

std::vector<bench::Definition> listed_benchmarks(const std::vector<std::string>& globs) {
  std::vector<bench::Definition> all = bench::catalogue();
  const auto later_points = std::ranges::unique(all, {}, &bench::Definition::id);
  all.erase(later_points.begin(), later_points.end());
  all.push_back(bench::madd());
  all.push_back(bench::spmv_file({}));
  return base::select(std::move(all), globs, "benchmark", "`gpuassay list` shows them all");
}

bench::Definition the_benchmark(const std::string& id) {
  const std::vector<bench::Definition> matches = listed_benchmarks({id});
  if (matches.size() == 1) return matches.front();
  throw Error(ErrorCode::invalid_argument,
              fmt::format("\"{}\" matches {} benchmarks; name one, such as {}", id, matches.size(),
                          matches.front().id));
}

}  // namespace gpuassay::workflow
