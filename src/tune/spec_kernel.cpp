#include "tune/spec_kernel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/escape.hpp"
#include "base/options.hpp"
#include "base/text.hpp"
#include "bench/axes.hpp"
#include "bench/streaming.hpp"
#include "tune/plan/configure.hpp"
#include "tune/run/problem.hpp"
#include "tune/source/probes.hpp"
#include "tune/work.hpp"

namespace gpuassay::tune {
namespace {

bench::Job job_at(bench::Workbench& bench, const Spec& spec, const ConfigurationPointer& at,
                  std::uint64_t runs) {
  const auto problem = bench.latest("spec " + measure::to_string(at->problem),
                                    [&] { return std::make_shared<Problem>(bench, spec, *at); });
  const gpu::Commands run = problem->passes(*at);
  const gpu::Commands reset = problem->restoring(*at);
  // Data cannot be reset inside a sample, so a kernel that changes its input runs once per sample.
  if (!reset.empty()) runs = 1;
  bench::Job made = job_of(bench, {run, runs, reset}, runs, {at->operations, at->bytes});
  const auto check_of = [&](std::uint64_t count) {
    return bench.check_with(
        [=](bench::Verifier& verifier) { problem->check(verifier, *at, run, count); });
  };
  made.first_check = check_of(1);
  made.check = check_of(problem->has_answer() ? runs : 1);
  made.observe = [=](measure::Row& row) { problem->qualify(*at, row); };
  made.verified = problem->has_answer();
  if (at->bytes > 0) note_working_set(made, problem->data_bytes());
  return made;
}

bench::KernelVariant variant_at(const std::shared_ptr<const Spec>& spec,
                                const ConfigurationPointer& at) {
  const auto sizes = [at](const bench::Workbench&) {
    const std::uint64_t runs = 16 * max_runs_in_a_sample / at->steps.size();
    return measure::SizeRange{.max_size = std::clamp<std::uint64_t>(runs, 1, max_runs_in_a_sample)};
  };
  const auto shaders = [at](const primitives::Tuning&) {
    std::vector<gpu::Shader> all;
    for (const Program& program : at->programs)
      all.insert(all.end(), {program.shader, program.roomy_shader});
    return all;
  };
  const auto admit = [at](const gpu::Device& device) {
    if (at->mistake) throw Error(*at->mistake);
    for (const Configuration* part : {at.get(), at->reference.get()}) {
      if (part == nullptr) continue;
      for (const Program& program : part->programs)
        device.require_workgroup(program.workgroup_size, program.workgroup_bytes);
    }
  };
  return {.sizes = sizes,
          .job = [=](bench::Workbench& bench,
                     std::uint64_t runs) { return job_at(bench, *spec, at, runs); },
          .library = shaders,
          .admit = admit};
}

std::vector<bench::Definition> definitions_of(const std::shared_ptr<const Spec>& spec,
                                              const std::vector<ConfigurationPointer>& all) {
  std::vector<bench::Definition> points;
  measure::Fields problem;
  for (const ConfigurationPointer& at : all) {
    bench::Definition point =
        benchmark_for(spec->name, at->point, {at->operations, at->bytes}, spec->arithmetic);
    point.needs = {at->needs.begin(), at->needs.end()};
    point.kernels = {variant_at(spec, at)};
    append_point(points, std::move(point), std::exchange(problem, at->problem) != at->problem);
  }
  return points;
}

std::vector<measure::Fields> every_point(const Spec& spec) {
  std::vector<measure::Fields> points;
  try {
    points = bench::points_of(spec.axes);
  } catch (const Error& error) {
    throw Error(error.code(),
                fmt::format("{}; search them with {} or {}", error.what(),
                            base::option("search_time"), base::option("search_count")));
  }
  std::erase_if(points,
                [&](const measure::Fields& point) { return !meets_constraints(spec, point); });
  return points;
}

/// The comment that opens a winner's shader.
std::string heading_of(const measure::Result& result, const measure::Winner& winner,
                       const Configuration& at, const Spec& spec, std::size_t pass) {
  const Step& step = *std::ranges::find(at.steps, pass, &Step::pass);
  const std::array lines{
      fmt::format("{}: the fastest {} configuration that gpuassay measured on {}.", winner.id,
                  winner.verified ? "verified" : "(UNVERIFIED)", device_title(result)),
      measure::to_string(winner.params),
      fmt::format("Dispatch `{}` with {}{}.", spec.passes[pass].entry,
                  step.indirect ? "the grid in " + spec.resources[*step.indirect].name
                                : fmt::format("{} workgroups", fmt::join(step.workgroups, " x ")),
                  at.steps.size() > at.programs.size() ? ", and repeat it as the spec says" : "")};
  std::string text;
  for (const std::string& line : lines)
    text += line.empty() ? "" : "// " + base::printable(line) + "\n";
  return text + "\n";
}

}  // namespace

SpecKernel::SpecKernel(Spec spec, const std::vector<measure::Axis>& chosen, Budget budget) {
  bench::override_axes(spec.axes, chosen);
  spec_ = std::make_shared<const Spec>(std::move(spec));
  planner_ = std::make_shared<Planner>(spec_);
  const bool searches = budget.time || budget.count;
  const std::vector<ConfigurationPointer> all =
      planner_->plan(searches ? points_to_vet(*spec_) : every_point(*spec_));
  planner_->require_all_used(all);
  // A shader that cannot be read is reported in its rows, as one that cannot be compiled is. But it
  // is no use to search it, and an #error at every point is a mistake in the spec.
  const std::optional<Error>& mistake = all.front()->mistake;
  if (mistake && (searches || mistake->code() != ErrorCode::shader_compile) &&
      std::ranges::all_of(all,
                          [](const ConfigurationPointer& one) { return one->mistake.has_value(); }))
    throw Error(ErrorCode::invalid_argument, mistake->what());
  sweep_ = {spec_->axes, definitions_of(spec_, all)};
  if (!searches) return;
  sweep_.search = search_of(spec_, budget, [shared = spec_, planner = planner_](auto points) {
    return definitions_of(shared, planner->plan(points, Planner::Mistakes::kept));
  });
}

std::vector<ReadyShader> SpecKernel::winners_of(const measure::Result& result) const {
  std::vector<ReadyShader> all;
  for (const measure::Winner& winner : result.winners) {
    const Configuration at = configure(*spec_, winner.params);
    for (std::size_t pass = 0; pass < at.programs.size(); ++pass) {
      std::vector<std::string> label;
      for (const measure::Axis& axis : spec_->axes) {
        if (axis.sizes_the_problem && axis.values.size() > 1)
          label.push_back(
              axis.name + "=" +
              base::replaced(measure::to_string(winner.params.at(axis.name)), "/", "_"));
      }
      if (at.programs.size() > 1) label.push_back(fmt::format("pass{}", pass + 1));
      all.push_back(
          {fmt::to_string(fmt::join(label, ".")),
           heading_of(result, winner, at, *spec_, pass) +
               with_overrides_set(at.programs[pass].shader.user.value_or(gpu::UserCode()))});
    }
  }
  return all;
}

}  // namespace gpuassay::tune
