#include "tune/benchmarks.hpp"

#include <algorithm>

#include "bench/axes.hpp"
#include "bench/streaming.hpp"
#include "bench/workloads/workload.hpp"
#include "gpuassay/error.hpp"
#include "tune/problem.hpp"

namespace gpuassay::tune {
namespace {

using namespace bench;

/// What one run does, as far as the user has said.
struct Work {
  double operations = 0;
  double bytes = 0;
};

measure::SizeRange runs_in_a_sample(const Workbench& /*bench*/) { return {.max_size = 256}; }

/// The probe that is the ceiling for this kind of arithmetic.
std::string probe_of(const std::string& arithmetic) {
  if (arithmetic.starts_with("matrix-")) return arithmetic;
  if (!arithmetic.starts_with('f')) return "i32-mad-scalar";
  return arithmetic + (arithmetic == "f16" ? "-fma-vec4" : "-fma-scalar");
}

/// A benchmark with no kernel yet. It reports operations per second if the user gave operations,
/// otherwise bytes per second if the user gave bytes, and otherwise seconds.
Definition described(const std::string& name, const measure::Fields& point, Work work,
                     const std::string& arithmetic) {
  Definition benchmark{
      .id = name, .params = point, .group = "kernels", .unit = work.bytes > 0 ? "B/s" : "s"};
  if (work.bytes > 0) benchmark.ceiling = {"copy-linear"};
  if (work.operations > 0) {
    benchmark.unit = arithmetic.find('f') != std::string::npos ? "FLOP/s" : "OP/s";
    benchmark.memory_ceiling = benchmark.ceiling;
    benchmark.ceiling = {probe_of(arithmetic)};
  }
  if (benchmark.unit == "s") benchmark.better = measure::Better::lower;
  return benchmark;
}

/// A job with no check yet. One sample times `passes`, which runs the user's kernel `runs` times.
Job job_of(const Workbench& bench, const RepeatedPasses& passes, std::uint64_t runs, Work work) {
  const double counted = work.operations > 0 ? work.operations : work.bytes;
  Job job{.work = (counted > 0 ? counted : 1) * static_cast<double>(runs),
          .tuned = {{"runs", static_cast<std::int64_t>(runs)}},
          .run = [=, &bench] { return passes.time(bench); }};
  if (work.operations > 0 && work.bytes > 0) job.demand = {1, work.bytes / work.operations};
  return job;
}

KernelVariant kernel_of(const std::shared_ptr<const Spec>& spec,
                        const std::shared_ptr<const Configuration>& at) {
  const auto job = [=](Workbench& bench, std::uint64_t runs) {
    const auto problem = bench.latest("spec " + measure::to_string(at->problem),
                                      [&] { return std::make_shared<Problem>(bench, *spec, *at); });
    const gpu::Commands run = problem->passes(*at);
    const gpu::Commands reset = problem->restoring(*at);
    // Data cannot be reset inside a sample, so a kernel that changes its input runs once per
    // sample.
    if (!reset.empty()) runs = 1;
    const RepeatedPasses passes(run, runs, reset);
    Job made = job_of(bench, passes, runs, {at->operations, at->bytes});
    const auto check_of = [&](const RepeatedPasses& checked) {
      return bench.check_with([=](Verifier& verifier) { problem->check(verifier, *at, checked); });
    };
    made.first_check = check_of({run, 1});
    made.check = problem->has_answer() ? check_of(passes) : made.first_check;
    made.verified = problem->has_answer();
    if (at->bytes > 0) note_working_set(made, problem->data_bytes());
    return made;
  };
  const auto shaders = [=](const primitives::Tuning&) {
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

KernelVariant kernel_of(const gpuassay::Benchmark& benchmark, const Point& point, Work work) {
  const auto job = [=](Workbench& bench, std::uint64_t runs) {
    const Context context = bench.context();
    const auto made = bench.latest(benchmark.name + " " + measure::to_string(point.values()), [&] {
      return std::make_shared<Case>(benchmark.make(context, point));
    });
    const gpu::Commands run = recorded(context, made->run);
    const gpu::Commands reset = recorded(context, made->reset);
    if (run.empty())
      throw Error(ErrorCode::invalid_argument, "the case's `run` adds nothing to its batch");
    std::vector<gpu::Bytes> outputs;
    for (const Output& output : made->outputs) outputs.push_back(output.bytes());
    // With no output to poison between runs, a check could not tell one run from many.
    if (!reset.empty() || (made->check && outputs.empty())) runs = 1;
    const RepeatedPasses passes(run, runs, reset);
    Job repeated = job_of(bench, passes, runs, work);
    repeated.verified = static_cast<bool>(made->check);
    const auto check_of = [&](const RepeatedPasses& checked) {
      return bench.check_with([=, &bench](Verifier& verifier) {
        checked.run_checked(bench, verifier, PassProof::rewritten_output, outputs, poison);
        if (made->check && !made->check())
          throw Error(ErrorCode::device_incorrect, "the check returned false");
      });
    };
    repeated.first_check = check_of({run, 1, reset});
    repeated.check = made->check && runs > 1 ? check_of(passes) : repeated.first_check;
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
    Definition point =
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
      Definition one = described(benchmark.name, values, work, "f32");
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

}  // namespace gpuassay::tune
