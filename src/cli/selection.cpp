#include "cli/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "bench/catalogue.hpp"
#include "gpuassay/error.hpp"
#include "os/os.hpp"

namespace gpuassay::cli {

std::vector<bench::Benchmark> select_benchmarks(const std::vector<std::string>& globs) {
  std::vector<bench::Benchmark> all = bench::catalogue();
  if (globs.empty()) return all;
  const auto matches = [](const std::string& glob, const bench::Benchmark& benchmark) {
    return os::glob_matches(glob, benchmark.id) || os::glob_matches(glob, benchmark.group);
  };
  const auto matches_any = [&](const std::string& glob) {
    return std::ranges::any_of(all,
                               [&](const auto& benchmark) { return matches(glob, benchmark); });
  };
  for (const std::string& glob : globs) {
    if (matches_any(glob)) continue;
    const std::string wider = "*" + glob + "*";
    throw Error(ErrorCode::invalid_argument,
                fmt::format("\"{}\" matches no benchmark; {}", glob,
                            matches_any(wider) ? fmt::format("did you mean '{}'?", wider)
                                               : "`gpuassay list` shows them all"));
  }
  std::erase_if(all, [&](const bench::Benchmark& benchmark) {
    return std::ranges::none_of(globs, [&](const auto& glob) { return matches(glob, benchmark); });
  });
  return all;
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
