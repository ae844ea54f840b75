#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "bench/compute/subgroup.wgsl.hpp"
#include "bench/families.hpp"
#include "bench/looped.hpp"

namespace gpuassay::bench {
namespace {

/// A multiple of every subgroup size, so that all subgroups are full.
constexpr int subgroup_threads = 128;
constexpr int subgroup_steps = 16;

/// One step of one chain, for all lanes of a subgroup.
using Step = void (*)(Words& lanes);

std::uint32_t odd(std::size_t place) { return 2 * static_cast<std::uint32_t>(place) + 1; }

Words expected_outputs(const LoopedBenchmark::Run& run, Step step) {
  const std::uint32_t size = run.found.front();
  if (!std::has_single_bit(size) || size > subgroup_threads) {
    wrong_answer(0, size, "a subgroup size", fmt::to_string(size));
  }
  std::vector<Words> chains;
  for (const std::uint32_t factor : {0x9e3779b1U, 0x85ebca6bU, 0xc2b2ae35U, 0x27d4eb2fU}) {
    Words& lanes = chains.emplace_back(size);
    for (std::size_t place = 0; place < size; ++place)
      lanes[place] = (run.seed + odd(place)) * factor;
    for (std::uint32_t i = 0; i < run.trips * subgroup_steps; ++i) step(lanes);
  }
  Words words;
  for (std::size_t thread = 0; thread < subgroup_threads; ++thread) {
    const std::uint32_t place = run.found[4 * thread + 1] % size;
    words.insert(words.end(), {size, place, chains[0][place] + 3 * chains[1][place],
                               chains[2][place] + 3 * chains[3][place]});
  }
  return words;
}

Definition subgroup(const std::string& id, std::string summary, const std::string& wgsl,
                    Step step) {
  return {
      .id = id,
      .group = "subgroup",
      .unit = "OP/s",
      .needs = {Feature::subgroups},
      .summary = std::move(summary),
      .counted = fmt::format("One operation for each thread and each `v = {}`.", wgsl),
      .checked =
          "The host simulates the whole run for a subgroup of the size that the device reports, "
          "and every thread's result must match.",
      .kernels = {looped_kernel(
          {.shader = {wgsl::subgroup,
                      {{"threads", subgroup_threads}, {"steps", subgroup_steps}, {"step", wgsl}},
                      id},
           .threads = subgroup_threads,
           .work_per_trip = 4 * subgroup_steps,
           .words_per_thread = 4,
           .expected = [=](const LoopedBenchmark::Run& run) { return expected_outputs(run, step); },
           .observe =
               [](const Words& first, measure::Row& row) {
                 row.tuned["subgroup_size"] = std::int64_t{first[0]};
               }})}};
}

}  // namespace

std::vector<Definition> subgroup_probes() {
  return {subgroup("subgroup-add", "Sums across a subgroup", "v + subgroupAdd(v) + odd",
                   [](Words& lanes) {
                     const std::uint32_t sum = std::reduce(lanes.begin(), lanes.end());
                     for (std::size_t i = 0; i < lanes.size(); ++i) lanes[i] += sum + odd(i);
                   }),
          subgroup("subgroup-shuffle", "Taking a value from the next lane",
                   "subgroupShuffle(v, next) + odd",
                   [](Words& lanes) {
                     std::ranges::rotate(lanes, lanes.begin() + 1);
                     for (std::size_t i = 0; i < lanes.size(); ++i) lanes[i] += odd(i);
                   }),
          subgroup("subgroup-ballot", "Gathering one bit from each lane",
                   "v + subgroupBallot((v & 2u) != 0u).x + odd", [](Words& lanes) {
                     std::uint32_t ballot = 0;
                     for (std::size_t i = 0; i < std::min<std::size_t>(lanes.size(), 32); ++i)
                       ballot |= ((lanes[i] >> 1) & 1) << i;
                     for (std::size_t i = 0; i < lanes.size(); ++i) lanes[i] += ballot + odd(i);
                   })};
}

}  // namespace gpuassay::bench
