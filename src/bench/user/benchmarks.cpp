#include "bench/user/benchmarks.hpp"

#include <algorithm>

#include "bench/axes.hpp"
#include "bench/streamed.hpp"
#include "bench/user/problem.hpp"
#include "bench/workloads/workload.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::bench::user {
namespace {

/// What one run does, as far as the user has said.
struct Work {
  double operations = 0;
  double bytes = 0;
};

measure::SizeRange runs_in_a_sample(const Workbench& /*bench*/) { return {.most = 256}; }

/// It is measured in operations, or failing that in bytes, or failing that in seconds.
Benchmark described(const std::string& name, const measure::Fields& point, Work work,
                    const std::string& arithmetic) {
  const bool floats = arithmetic.starts_with('f');
  Benchmark benchmark{
      .id = name, .params = point, .group = "kernels", .unit = work.bytes > 0 ? "B/s" : "s"};
  if (work.bytes > 0) benchmark.ceiling = {"copy-linear"};
  if (work.operations > 0) {
    benchmark.unit = floats ? "FLOP/s" : "OP/s";
    benchmark.other_ceiling = benchmark.ceiling;
    benchmark.ceiling = {floats ? arithmetic + (arithmetic == "f16" ? "-fma-vec4" : "-fma-scalar")
                                : "i32-mad-scalar"};
  }
  if (benchmark.unit == "s") benchmark.better = measure::Better::lower;
  return benchmark;
}

/// A sample of `runs` runs, or of one if the state must be reset between them.
Job repeating(const Workbench& bench, const gpu::Commands& run, const gpu::Commands& reset,
              std::uint64_t runs, Work work) {
  if (!reset.empty()) runs = 1;
  gpu::Commands all;
  for (std::uint64_t i = 0; i < runs; ++i) all.insert(all.end(), run.begin(), run.end());
  const double counted = work.operations > 0 ? work.operations : work.bytes;
  Job job{.work = (counted > 0 ? counted : 1) * static_cast<double>(runs),
          .tuned = {{"runs", static_cast<std::int64_t>(runs)}},
          .run = bench.timed(all, reset)};
  if (work.operations > 0 && work.bytes > 0) job.demand = {1, work.bytes / work.operations};
  return job;
}

Kernel kernel_of(const std::shared_ptr<const Spec>& spec,
                 const std::shared_ptr<const Configuration>& at) {
  const auto job = [=](Workbench& bench, std::uint64_t runs) {
    const auto problem = bench.latest("spec " + measure::to_string(at->problem),
                                      [&] { return std::make_shared<Problem>(bench, *spec, *at); });
    const gpu::Commands passes = problem->passes(*at);
    Job made = repeating(bench, passes, problem->restoring(*at), runs, {at->operations, at->bytes});
    made.check = [=] { problem->check(*at, passes); };
    made.verified = problem->has_answer();
    if (at->bytes > 0) note_working_set(made, problem->data_bytes());
    return made;
  };
  const auto shaders = [=](const Limits&) {
    std::vector<gpu::Shader> all(at->passes.size());
    std::ranges::transform(at->passes, all.begin(), &Launch::shader);
    return all;
  };
  const auto admit = [=](const gpu::Device& device) {
    for (const Configuration* part : {at.get(), at->reference.get()}) {
      if (part == nullptr) continue;
      for (const Launch& launch : part->passes)
        device.require_workgroup(launch.workgroup_size, launch.workgroup_bytes);
    }
  };
  return {.sizes = runs_in_a_sample, .job = job, .library = shaders, .admit = admit};
}

Kernel kernel_of(const gpuassay::Benchmark& benchmark, const Point& point, Work work) {
  const auto job = [=](Workbench& bench, std::uint64_t runs) {
    const Context context = context_of(bench);
    const auto made = bench.latest(benchmark.name + " " + measure::to_string(point.values()), [&] {
      return std::make_shared<Case>(benchmark.make(context, point));
    });
    const gpu::Commands run = recorded(context, made->run);
    const gpu::Commands reset = recorded(context, made->reset);
    if (run.empty())
      throw Error(ErrorCode::invalid_argument, "the case's `run` adds nothing to its batch");
    Job repeated = repeating(bench, run, reset, runs, work);
    repeated.verified = static_cast<bool>(made->check);
    repeated.check = [=, &bench] {
      for (const Output& output : made->outputs)
        bench.device().submit({bench.fill_with(output.bytes(), poison)});
      bench.device().submit(reset);
      bench.device().submit(run);
      if (made->check && !made->check())
        throw Error(ErrorCode::device_incorrect, "the check returned false");
    };
    return repeated;
  };
  return {.sizes = runs_in_a_sample, .job = job};
}

std::vector<measure::Axis> axes_of(const gpuassay::Benchmark& benchmark) {
  std::vector<measure::Axis> axes;
  for (const auto& [name, values] : benchmark.sizes)
    axes.push_back({name, parse_values(values), true});
  for (const auto& [name, values] : benchmark.axes) axes.push_back({name, parse_values(values)});
  return axes;
}

}  // namespace

Sweep sweep_of(Spec spec, const std::vector<measure::Axis>& chosen) {
  override_axes(spec.axes, chosen);
  const auto shared = std::make_shared<const Spec>(std::move(spec));
  Sweep sweep{shared->axes};
  measure::Fields problem;
  for (Configuration& planned : plan(*shared)) {
    const auto at = std::make_shared<const Configuration>(std::move(planned));
    Benchmark point =
        described(shared->name, at->point, {at->operations, at->bytes}, shared->arithmetic);
    point.needs = {at->needs.begin(), at->needs.end()};
    point.kernels = {kernel_of(shared, at)};
    append_point(sweep.points, std::move(point),
                 std::exchange(problem, at->problem) != at->problem);
  }
  return sweep;
}

Sweep sweep_of(const std::vector<gpuassay::Benchmark>& benchmarks,
               const std::vector<measure::Axis>& chosen) {
  Sweep sweep;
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
    for (const measure::Fields& values : points_of(axes)) {
      const Point point(values);
      const Work work{benchmark.operations ? benchmark.operations(point) : 0,
                      benchmark.bytes ? benchmark.bytes(point) : 0};
      Benchmark one = described(benchmark.name, values, work, "f32");
      one.kernels = {kernel_of(benchmark, point, work)};
      const bool new_problem =
          last.empty() || std::ranges::any_of(benchmark.sizes, [&](const auto& size) {
            return last.at(size.first) != values.at(size.first);
          });
      last = values;
      append_point(sweep.points, std::move(one), new_problem);
    }
  }
  override_axes(sweep.axes, chosen);
  return sweep;
}

}  // namespace gpuassay::bench::user
