#include "tune/program_kernels.hpp"

#include <algorithm>

#include "bench/axes.hpp"
#include "bench/workloads/workload.hpp"
#include "gpuassay/error.hpp"
#include "tune/data/numbers.hpp"
#include "tune/work.hpp"

namespace gpuassay::tune {
namespace {

bench::KernelVariant kernel_of(const gpuassay::Benchmark& benchmark, const Point& point,
                               Work work) {
  const auto job = [=](bench::Workbench& bench, std::uint64_t runs) {
    const Context context = bench.context();
    const auto made = bench.latest(benchmark.name + " " + measure::to_string(point.values()), [&] {
      return std::make_shared<Case>(benchmark.make(context, point));
    });
    const gpu::Commands run = bench::recorded(context, made->run);
    const gpu::Commands reset = bench::recorded(context, made->reset);
    if (run.empty())
      throw Error(ErrorCode::invalid_argument, "the case's `run` adds nothing to its batch");
    std::vector<gpu::Bytes> outputs;
    for (const Output& output : made->outputs) outputs.push_back(output.bytes());
    // With no output to poison between runs, a check could not tell one run from many.
    if (!reset.empty() || (made->check && outputs.empty())) runs = 1;
    const bench::RepeatedPasses passes(run, runs, reset);
    bench::Job repeated = job_of(bench, passes, runs, work);
    repeated.verified = static_cast<bool>(made->check);
    const auto check_of = [&](const bench::RepeatedPasses& checked) {
      return bench.check_with([=, &bench](bench::Verifier& verifier) {
        checked.run_checked(bench, verifier, bench::PassProof::rewritten_output, outputs, poison);
        if (made->check && !made->check())
          throw Error(ErrorCode::device_incorrect, "the check returned false");
      });
    };
    repeated.first_check = check_of({run, 1, reset});
    repeated.check = made->check && runs > 1 ? check_of(passes) : repeated.first_check;
    return repeated;
  };
  return {.sizes =
              [](const bench::Workbench&) {
                return measure::SizeRange{.max_size = max_runs_in_a_sample};
              },
          .job = job};
}

std::vector<measure::Axis> axes_of(const gpuassay::Benchmark& benchmark) {
  std::vector<measure::Axis> axes;
  for (const auto& [name, values] : benchmark.sizes)
    axes.push_back({name, bench::parse_values(values), true});
  for (const auto& [name, values] : benchmark.axes)
    axes.push_back({name, bench::parse_values(values)});
  return axes;
}

}  // namespace

bench::Sweep sweep_of(const std::vector<gpuassay::Benchmark>& benchmarks,
                      const std::vector<measure::Axis>& chosen) {
  bench::Sweep sweep;
  for (const gpuassay::Benchmark& benchmark : benchmarks) {
    std::vector<measure::Axis> axes = axes_of(benchmark);
    for (measure::Axis& axis : axes) {
      if (const auto choice = std::ranges::find(chosen, axis.name, &measure::Axis::name);
          choice != chosen.end())
        axis.values = choice->values;
      if (std::ranges::count(sweep.axes, axis.name, &measure::Axis::name) == 0)
        sweep.axes.push_back(axis);
    }
    measure::Fields last;
    for (const measure::Fields& values : bench::points_of(axes)) {
      const Point point(values);
      const Work work{benchmark.operations ? benchmark.operations(point) : 0,
                      benchmark.bytes ? benchmark.bytes(point) : 0};
      bench::Definition one = benchmark_for(benchmark.name, values, work, "f32");
      one.kernels = {kernel_of(benchmark, point, work)};
      const bool new_problem =
          last.empty() || std::ranges::any_of(benchmark.sizes, [&](const auto& size) {
            return last.at(size.first) != values.at(size.first);
          });
      last = values;
      bench::append_point(sweep.points, std::move(one), new_problem);
    }
  }
  bench::override_axes(sweep.axes, chosen);
  return sweep;
}

}  // namespace gpuassay::tune
