// From each kind of request to a list of benchmarks.
#include "workflow/measure.hpp"

#include <fmt/format.h>

#include "base/glob.hpp"
#include "base/options.hpp"
#include "bench/axes.hpp"
#include "tune/program_kernels.hpp"
#include "tune/spec_kernel.hpp"
#include "tune/starter.hpp"
#include "workflow/adapters.hpp"
#include "workflow/measurement.hpp"
#include "workflow/selection.hpp"

namespace gpuassay::workflow {
namespace {

[[noreturn]] void refuse_to_resume(const std::string& cause) {
  throw Error(ErrorCode::invalid_argument, base::option("resume") + ": " + cause);
}

void require_sweep_of(const std::string& id, const measure::ResultFile& file) {
  const auto& [path, result] = file;
  if (result.kind != "sweep" || result.rows.empty())
    refuse_to_resume(fmt::format("{} is the result of `{}`, not of a sweep", path, result.kind));
  if (const std::string& swept = result.rows.front().id; !id.empty() && id != swept)
    refuse_to_resume(fmt::format("{} is a sweep of {}, not of {}", path, swept, id));
}

/// Chooses the adapter of `earlier` unless the user has chosen one, and refuses any other model.
void keep_adapter(const measure::Result& earlier, AdapterChoice& choice, const Front& front) {
  if (!earlier.adapter) return;
  const AdapterInfo& then = *earlier.adapter;
  if (choice.index_or_name.empty() && !choice.backend)
    choice.index_or_name = std::to_string(then.index);
  const AdapterInfo now = choose_adapters(choice, AdapterScope::one, front).front();
  if (now.name == then.name && now.backend == then.backend && now.driver == then.driver) return;
  refuse_to_resume(
      fmt::format("the file is from {} ({}, driver {}), and this is {} ({}, driver {})", then.name,
                  name(then.backend), then.driver, now.name, name(now.backend), now.driver));
}

std::vector<Benchmark> matching(const std::vector<Benchmark>& all,
                                const std::vector<std::string>& globs) {
  struct Entry {
    std::string id;
    std::string group;
    const Benchmark* benchmark;
  };
  std::vector<Entry> entries;
  std::string names;
  for (const Benchmark& benchmark : all) {
    if (benchmark.name.empty() || !benchmark.make ||
        std::ranges::count(all, benchmark.name, &Benchmark::name) > 1) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("benchmark \"{}\" needs a name of its own and a `make` function",
                              benchmark.name));
    }
    entries.push_back({benchmark.name, benchmark.name, &benchmark});
    names += " " + benchmark.name;
  }
  if (all.empty()) throw Error(ErrorCode::invalid_argument, "there is no benchmark");
  std::vector<Benchmark> chosen;
  for (const Entry& entry : base::select(entries, globs, "benchmark", "there are:" + names))
    chosen.push_back(*entry.benchmark);
  return chosen;
}

}  // namespace

std::shared_ptr<const bench::NamedMatrix> read_matrix(const base::Files& files,
                                                      const std::string& path) {
  return std::make_shared<const bench::NamedMatrix>(
      bench::NamedMatrix{path, std::make_shared<const graph::MatrixFile>(graph::read_matrix(
                                   files, path, {.allow_negative_weights = true}, false))});
}

JobResult run(const RunRequest& request, const Front& front) {
  const auto matrix = request.matrix ? std::optional(*request.matrix) : std::nullopt;
  return measure_all({"run", {.points = select_benchmarks(request.globs, matrix)}}, request.options,
                     front);
}

JobResult sweep(const SweepRequest& request, const Front& front) {
  std::vector<measure::Axis> axes = bench::parse_axes(request.axes);
  if (!request.resume) {
    if (request.id.empty()) {
      throw Error(ErrorCode::invalid_argument,
                  "name a benchmark to sweep; `gpuassay list` shows them all");
    }
    return measure_all({"sweep", bench::sweep_of(the_benchmark(request.id), axes)}, request.options,
                       front);
  }
  require_sweep_of(request.id, *request.resume);
  const measure::Result& earlier = request.resume->result;
  axes.insert(axes.begin(), earlier.axes.begin(), earlier.axes.end());
  MeasureOptions options = request.options;
  keep_adapter(earlier, options.adapter, front);
  return measure_all(
      {"sweep", bench::sweep_of(the_benchmark(earlier.rows.front().id), axes), earlier}, options,
      front);
}

KernelResult kernel(const KernelRequest& request, const Front& front) {
  const auto start = std::chrono::steady_clock::now();
  const auto axes = bench::parse_axes(request.axes);
  tune::Spec spec = tune::read_spec(request.files, request.spec);
  if (request.tries_loops) spec.patience_with_loops = request.options.timeout / 2;
  const tune::SpecKernel tuned(std::move(spec), axes, {request.search_time, request.search_count});
  request.on_inputs(tuned.inputs());
  KernelResult done{measure_all({.kind = "kernel", .sweep = tuned.sweep(), .start = start},
                                request.options, front)};
  for (tune::ReadyShader& shader : tuned.winners_of(done.result))
    done.winning_shaders.emplace_back(std::move(shader.label), std::move(shader.wgsl));
  return done;
}

std::string starter_spec(const base::Files& files, const std::string& shader,
                         const std::string& name_in_spec) {
  return tune::starter_spec(files, shader, name_in_spec);
}

JobResult kernel(const ProgramKernelsRequest& request, const Front& front) {
  const auto axes = bench::parse_axes(request.axes);
  return measure_all({"kernel", tune::sweep_of(matching(request.benchmarks, request.globs), axes)},
                     request.options, front);
}

}  // namespace gpuassay::workflow
