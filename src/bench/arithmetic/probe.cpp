// Sizes, runs and checks an arithmetic probe.
#include "bench/arithmetic/probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>

#include "bench/arithmetic/chains.hpp"
#include "bench/looped.hpp"

namespace gpuassay::bench {
namespace {

struct Shape {
  /// Scalars in flight in each thread.
  int lanes;
  int instructions_per_trip;
};

// Longer trips dilute the loop's cost until they outgrow the instruction cache, and more lanes hide
// more latency until they cost occupancy. Where each turns depends on the device.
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
    Words parameters{static_cast<std::uint32_t>(grid.trips),
                     static_cast<std::uint32_t>(grid.workgroups), 0, 0};
    for (const Value& value : in_order(operands)) encode(value, parameters);
    return bench_.device().prepare(shader_, parameters, {start_words_, output(grid)},
                                   grid.workgroups);
  }

  void check(Grid timed) {
    const std::vector<Operands>& sets = chains_.probe.operands;
    if (short_runs_.empty()) {
      for (const Operands& operands : sets) {
        for (std::uint64_t trips = 1; trips <= short_trips; ++trips) {
          short_runs_.push_back(
              chains_.advance(trips == 1 ? starts_ : short_runs_.back(), operands, chains_.steps));
        }
      }
      // Integers are exact at any length, so one chain is followed to the end of the timed run.
      if (!is_float(chains_.probe.type)) {
        long_run_ = chains_.advance({starts_.begin(), starts_.begin() + chains_.variables()},
                                    sets.front(), timed.trips * chains_.steps);
      }
    }
    for (std::size_t i = 0; i < short_runs_.size(); ++i) {
      expect({.workgroups = gpu::divide_up(256, chains_.threads()), .trips = i % short_trips + 1},
             sets[i / short_trips], short_runs_[i]);
    }
    expect(timed, sets.front(), long_run_);
  }

 private:
  std::uint64_t words_per_thread() const {
    return static_cast<std::uint64_t>(chains_.outputs_per_thread()) * chains_.words_per_output();
  }

  gpu::Bytes output(Grid grid) const {
    return bench_.target().slice(0, grid.workgroups * chains_.threads() * words_per_thread(), 4);
  }

  /// `expected` holds the final values of the first starts. The other chains need only be finite.
  void expect(Grid grid, const Operands& operands, const std::vector<Value>& expected) const {
    bench_.run_poisoned({dispatch(grid, operands)}, output(grid));
    const Value trips(chains_.output_type(), {static_cast<double>(grid.trips)});
    const int count = chains_.outputs_per_thread();
    const int width = chains_.probe.width;
    bench_.check_periodic(
        output(grid), Chains::period * words_per_thread(), [&](const Words& words) {
          for (int thread = 0; thread < std::ssize(words) / count / chains_.words_per_output();
               ++thread) {
            for (int slot = 0; slot < count; ++slot) {
              const int value = thread * chains_.variables() + slot / width;
              const Scalar* scalar =
                  value < std::ssize(expected) ? &expected[value].lanes[slot % width] : nullptr;
              if (slot == count - 1) scalar = trips.lanes.data();
              expect_scalar(words, thread * count + slot, scalar,
                            slot == count - 1 ? " trips" : "");
            }
          }
        });
  }

  void expect_scalar(const Words& words, std::size_t index, const Scalar* expected,
                     std::string_view unit) const {
    const Type type = chains_.output_type();
    const std::uint32_t low = words[index * chains_.words_per_output()];
    const std::uint64_t bits =
        chains_.words_per_output() == 1 ? low : (std::uint64_t{words[index * 2 + 1]} << 32) | low;
    if (!is_float(type)) {
      const auto found =
          type == Type::i32 ? static_cast<std::int32_t>(low) : static_cast<std::int64_t>(bits);
      if (expected == nullptr || found == expected->integer) return;
      wrong_answer(index, low, fmt::format("{}{}", expected->integer, unit), fmt::to_string(found));
    }
    const double found =
        type == Type::f32 ? std::bit_cast<float>(low) : std::bit_cast<double>(bits);
    if (expected == nullptr) {
      if (std::isfinite(found) && low != gpu::poison) return;
      wrong_answer(index, low, "a finite number", fmt::to_string(found));
    }
    const Interval range = expected->range;
    if (range.contains(found)) return;
    wrong_answer(index, low,
                 range.low == range.high ? fmt::format("{}{}", range.low, unit)
                                         : fmt::format("{} to {}", range.low, range.high),
                 fmt::to_string(found));
  }

  Workbench& bench_;
  Chains chains_;
  gpu::Shader shader_;
  std::vector<Value> starts_;
  gpu::Bytes start_words_;
  std::vector<std::vector<Value>> short_runs_;
  std::vector<Value> long_run_;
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
          .check = [=] { runner->check(grid); }};
}

Kernel make_kernel(const Probe& probe, const Shape& shape, const measure::Fields& point = {}) {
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
                                     "Steps of each chain in one trip of the loop",
                                     std::min(probe.longest_chain, 1024)}};
  if (!probe.latency) {
    parameters.insert(parameters.begin(), {workgroup_size_parameter,
                                           threads_parameter,
                                           {"chains", "Independent chains in each thread", 32}});
  }
  return with_workgroup_size(
      {.shader = shader,
       .shape = {{"chains", count}, {"steps_per_trip", steps}},
       .sizes = [=](const Workbench& bench) { return sizer(bench, chains).sizes(); },
       .job = [=](Workbench& bench,
                  std::uint64_t size) { return make_job(bench, chains, shader, size); },
       .parameters = parameters,
       .at = [=](const measure::Fields& at) { return make_kernel(probe, shape, at); }},
      chains.threads());
}

}  // namespace

Benchmark make_benchmark(const Probe& probe) {
  const bool floats = is_float(probe.type);
  Benchmark benchmark{
      .id = probe.id,
      .group = probe.group,
      .unit = !probe.unit.empty() ? probe.unit : (floats ? "FLOP/s" : "OP/s"),
      .summary = probe.summary,
      .counted = fmt::format("The step `{}` counts as {} operations: {}.", probe.wgsl,
                             probe.operations, probe.counted),
      .checked = fmt::format(
          "The timed pipeline runs one and two trips on operands that make the result depend on "
          "every step, and each chain must {}. In the timed run every thread must count all its "
          "trips, and {}.",
          floats ? "end inside the interval that WGSL's accuracy rules allow" : "equal the host's",
          floats ? "end finite" : "one chain is followed to its end on the host")};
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
    Kernel kernel = make_kernel(probe, shape);
    if (std::ranges::count(benchmark.kernels, kernel.shape, &Kernel::shape) == 0) {
      benchmark.kernels.push_back(std::move(kernel));
    }
  }
  return benchmark;
}

}  // namespace gpuassay::bench
