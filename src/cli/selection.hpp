// What a command is to work on: benchmarks, checks and adapters.
#pragma once

#include <string>
#include <vector>

#include "bench/benchmark.hpp"
#include "gpuassay/error.hpp"
#include "measure/result_json.hpp"
#include "os/os.hpp"

namespace gpuassay::cli {

template <class Entry>
bool matches_any(const std::vector<std::string>& globs, const Entry& entry) {
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    return os::glob_matches(glob, entry.id) || os::glob_matches(glob, entry.group);
  });
}

/// The entries whose id or group matches any of `globs`, in order; all of them if there is no glob.
/// A glob that matches nothing is refused, since it is most likely a typing mistake.
template <class Entry>
std::vector<Entry> select(std::vector<Entry> all, const std::vector<std::string>& globs,
                          const std::string& noun, const std::string& hint) {
  const auto matches_none = [&](const std::string& glob) {
    return std::ranges::none_of(all,
                                [&](const Entry& entry) { return matches_any({glob}, entry); });
  };
  if (const auto idle = std::ranges::find_if(globs, matches_none); idle != globs.end()) {
    const std::string wider = "*" + *idle + "*";
    throw Error(ErrorCode::invalid_argument,
                '"' + *idle + "\" matches no " + noun + "; " +
                    (matches_none(wider) ? hint : "did you mean '" + wider + "'?"));
  }
  std::erase_if(all,
                [&](const Entry& entry) { return !globs.empty() && !matches_any(globs, entry); });
  return all;
}

/// `each_card` takes the adapters of one back end, since several may show the same card.
enum class Spread { one, each_card, every_adapter };
std::vector<AdapterInfo> adapters_to_use(const AdapterChoice& choice, Spread spread);

/// Among those of `run`. A matrix adds spmv-file, which then runs alone if there is no glob.
std::vector<bench::Benchmark> select_benchmarks(const std::vector<std::string>& globs,
                                                const std::optional<std::string>& matrix);

/// Among those of `run` and `sweep`, with the first point of each curve.
std::vector<bench::Benchmark> listed_benchmarks(const std::vector<std::string>& globs);
/// The one of them that `id` matches.
bench::Benchmark the_benchmark(const std::string& id);

/// Adds, as auxiliary, the ceilings of `benchmarks` that are not among them.
void append_ceilings(std::vector<bench::Benchmark>& benchmarks, std::size_t batch);

/// A benchmark's entry in the JSON of `list` and `explain`.
Json describe(const bench::Benchmark& benchmark);

}  // namespace gpuassay::cli
