// The same arithmetic under a condition that is absent, global, per workgroup or per lane.
#include <bit>

#include "bench/compute/branch.wgsl.hpp"
#include "bench/families.hpp"
#include "bench/looped.hpp"

namespace gpuassay::bench {
namespace {

constexpr int branch_threads = 128;
constexpr int branch_chains = 4;
/// With this many steps in a trip, the longest run moves a chain by under 2^24, which is exact in
/// f32.
constexpr int branch_steps = 64;

/// A thread takes the first path on a trip when (trip + its key) is a multiple of 3.
using Key = std::uint32_t (*)(std::uint32_t thread);

Words final_values(const LoopedBenchmark::Run& run, Key key) {
  Words words;
  for (std::uint32_t thread = 0; thread < 3 * branch_threads; ++thread) {
    std::int64_t moved = 0;
    for (std::uint32_t trip = 0; trip < run.trips; ++trip) {
      moved += key == nullptr || (trip + key(thread)) % 3 == 0 ? 3 * branch_steps : -branch_steps;
    }
    for (std::uint32_t chain = 0; chain < branch_chains; ++chain) {
      const std::uint32_t start = (thread % branch_threads * 7 + run.seed + chain) % 61;
      words.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(start + moved)));
    }
  }
  return words;
}

Definition branch(const std::string& id, std::string summary, const std::string& condition,
                  Key key) {
  return {.id = id,
          .group = "branch",
          .unit = "FLOP/s",
          .summary = std::move(summary),
          .counted = "Two operations for each multiply-add on the path that a thread takes.",
          .checked =
              "One path adds 3 at each step and the other subtracts 1. Both are exact, so every "
              "result of the whole run must equal the host's.",
          .kernels = {looped_kernel({.shader = {wgsl::branch,
                                                {{"threads", branch_threads},
                                                 {"chains", branch_chains},
                                                 {"steps", branch_steps},
                                                 {"condition", condition}},
                                                id},
                                     .threads = branch_threads,
                                     .work_per_trip = 2 * branch_chains * branch_steps,
                                     .words_per_thread = branch_chains,
                                     .period = 3 * branch_threads,
                                     .expected = [=](const LoopedBenchmark::Run& run) {
                                       return final_values(run, key);
                                     }})}};
}

}  // namespace

std::vector<Definition> branch_probes() {
  return {branch("branch-none", "Multiply-adds with no branch", "true", nullptr),
          branch("branch-uniform", "A branch that all threads take the same way",
                 "(trip + zero) % 3u == 0u", [](std::uint32_t) { return 0U; }),
          branch("branch-coherent", "A branch that differs between workgroups",
                 "(trip + group) % 3u == 0u",
                 [](std::uint32_t thread) { return thread / branch_threads; }),
          branch("branch-divergent", "A branch that differs between neighbouring lanes",
                 "(trip + lane) % 3u == 0u",
                 [](std::uint32_t thread) { return thread % branch_threads; })};
}

}  // namespace gpuassay::bench
