// Sizes, runs and checks an arithmetic probe.
#include "bench/arithmetic/probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "bench/arithmetic/reference.hpp"
#include "bench/looped.hpp"

namespace gpuassay::bench {
namespace {

struct Shape {
  /// Scalars in flight in each thread.
  int lanes;
  int instructions_per_trip;
};

// Longer trips dilute the loop's cost until they outgrow the instruction cache, and more lanes hide
// more latency until they cost occupancy. Both turning points depend on the device.
constexpr std::array chain_shapes{Shape{8, 512}, Shape{4, 1024}, Shape{8, 2048}, Shape{16, 1024}};

constexpr std::uint64_t short_trips = 2;

/// One probe in one shape on one device.
class Runner {
 public:
  Runner(Workbench& bench, const Chains& chains, gpu::Shader shader)
      : bench_(bench),
        chains_(chains),
        shader_(std::move(shader)),
        starts_(chains.starts(bench.seed())) {
    Words words;
    for (const Value& value : starts_) encode(value, words);
    start_words_ = bench.device().upload(words);
  }

  gpu::Dispatch dispatch(Grid grid, const Operands& operands) const {
    Words parameters{word(grid.trips), word(grid.workgroups), 0, 0};
    for (const Value& value : in_order(operands)) encode(value, parameters);
    return bench_.device().prepare(shader_, parameters, {start_words_, output(grid)},
                                   grid.workgroups);
  }

  /// Checks every chain after one trip and after two, on each set of operands.
  void verify_short_runs(Verifier& verifier) {
    const std::vector<Operands>& sets = chains_.probe.operands;
    for (std::size_t i = 0; i < sets.size() * short_trips; ++i) {
      const Operands& operands = sets[i / short_trips];
      const Grid grid{base::divide_up(256, chains_.threads()), i % short_trips + 1};
      verifier.run_poisoned({dispatch(grid, operands)}, output(grid));
      if (i == short_runs_.size())
        short_runs_.push_back(follow_all_chains(chains_, starts_, operands, grid.trips));
      expect(verifier, grid, short_runs_[i]);
    }
  }

  void verify_timed_run(Verifier& verifier, Grid grid) const {
    verifier.run_poisoned({dispatch(grid, chains_.probe.operands.front())}, output(grid));
    expect(verifier, grid, follow_timed_run(chains_, starts_, grid.trips));
  }

 private:
  std::uint64_t words_per_thread() const {
    return static_cast<std::uint64_t>(chains_.outputs_per_thread()) * chains_.words_per_output();
  }

  gpu::Bytes output(Grid grid) const {
    return bench_.target().slice(0, grid.workgroups * chains_.threads() * words_per_thread(), 4);
  }

  void expect(Verifier& verifier, Grid grid, const ChainReference& reference) const {
    verifier.expect_periodic(
        output(grid), Chains::period * words_per_thread(),
        [this, reference](const Words& words) { expect_outputs(chains_, reference, words); });
  }

  Workbench& bench_;
  Chains chains_;
  gpu::Shader shader_;
  std::vector<Value> starts_;
  gpu::Bytes start_words_;
  std::vector<ChainReference> short_runs_;
};

GridSizer sizer(const Workbench& bench, const Chains& chains) {
  if (chains.probe.latency) return GridSizer(1);
  return {bench, chains.threads(), chains.words_per_output() * chains.outputs_per_thread(),
          chains.all_threads};
}

Job make_job(Workbench& bench, const Chains& chains, const gpu::Shader& shader,
             std::uint64_t size) {
  const Grid grid = sizer(bench, chains).grid(size);
  const auto runner = std::make_shared<Runner>(bench, chains, shader);
  const double steps = grid.thread_trips(chains.threads()) * chains.chains * chains.steps;
  return {.work = steps * (chains.probe.latency ? 1 : chains.probe.operations),
          .tuned = grid.describe(chains.threads()),
          .run = bench.timed({runner->dispatch(grid, chains.probe.operands.front())}),
          .check = bench.check_with([=](Verifier& verifier) {
            runner->verify_short_runs(verifier);
            runner->verify_timed_run(verifier, grid);
          }),
          .first_check =
              bench.check_with([=](Verifier& verifier) { runner->verify_short_runs(verifier); })};
}

KernelVariant make_kernel(const Probe& probe, const Shape& shape,
                          const measure::Fields& point = {}) {
  const auto chosen = [&](const char* name, int otherwise) {
    return static_cast<int>(value_or(point, name, otherwise));
  };
  const int count = chosen("chains", probe.latency ? 1 : std::max(1, shape.lanes / probe.width));
  const double operations = shape.instructions_per_trip * probe.operations_per_instruction;
  const int steps =
      chosen("steps_per_trip", std::clamp(static_cast<int>(operations) / (count * probe.operations),
                                          1, probe.longest_chain));
  const Chains chains{probe, count, steps, chosen("workgroup_size", Chains{}.workgroup_size),
                      static_cast<std::uint64_t>(chosen("threads", 0))};
  const gpu::Shader shader = chains.shader();
  std::vector<Parameter> parameters{{"steps_per_trip",
                                     "Steps that each chain takes in one iteration of the loop",
                                     std::min(probe.longest_chain, 1024)}};
  if (!probe.latency) {
    parameters.insert(parameters.begin(), {workgroup_size_parameter,
                                           threads_parameter,
                                           {"chains", "Independent chains in each thread", 32}});
  }
  return with_workgroup_size(
      {.shader = shader,
       .shape = {{"chains", count}, {"steps_per_trip", steps}},
       .sizes =
           [=](const Workbench& bench) {
             return sizer(bench, chains)
                 .sizes(probe.steps_per_lap > 0 ? max_trips : probe.max_steps / steps);
           },
       .job = [=](Workbench& bench,
                  std::uint64_t size) { return make_job(bench, chains, shader, size); },
       .parameters = parameters,
       .at = [=](const measure::Fields& at) { return make_kernel(probe, shape, at); }},
      chains.threads());
}

}  // namespace

Definition make_benchmark(const Probe& probe) {
  const bool floats = is_float(probe.type);
  Definition benchmark{
      .id = probe.id,
      .group = probe.group,
      .unit = !probe.unit.empty() ? probe.unit : (floats ? "FLOP/s" : "OP/s"),
      .summary = probe.summary,
      .counted = fmt::format("The step `{}` counts as {} operations: {}.", probe.wgsl,
                             probe.operations, probe.counted),
      .checked = fmt::format(
          "The timed shader first runs its loop once and then twice, on operands that make the "
          "result depend on every step, and each chain of steps must {}. In the timed run, {}.",
          floats ? "end inside the interval that WGSL's accuracy rules allow"
                 : "equal the host's result",
          probe.steps_per_lap > 0
              ? "the chains restart after a short stretch of steps, called a lap. A lap's results "
                "must match the host's too, and the sum over all laps must be exactly one lap's "
                "sum times the number of laps"
              : "every step changes the result exactly, and the host follows a chain to its end")};
  if (probe.latency) {
    benchmark.unit = "s";
    benchmark.better = measure::Better::lower;
    benchmark.counted = fmt::format(
        "The time of one step, `{}`, in a single thread that waits for each result.", probe.wgsl);
  }
  if (probe.type == Type::f16) benchmark.needs = {Feature::f16};
  if (probe.type == Type::f64) benchmark.needs = {Feature::f64};
  if (probe.type == Type::i64) benchmark.needs = {Feature::i64};
  for (const Shape& shape : chain_shapes) {
    KernelVariant kernel = make_kernel(probe, shape);
    if (std::ranges::count(benchmark.kernels, kernel.shape, &KernelVariant::shape) == 0) {
      benchmark.kernels.push_back(std::move(kernel));
    }
  }
  return benchmark;
}

}  // namespace gpuassay::bench
