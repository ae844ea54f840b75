// The jobs that measure: run, sweep and kernel. See front.hpp for what all jobs share.
#pragma once

#include "base/files.hpp"
#include "gpuassay/benchmark.hpp"
#include "workflow/front.hpp"

namespace gpuassay::bench {
struct NamedMatrix;
}

namespace gpuassay::workflow {

struct MeasureOptions {
  AdapterChoice adapter{};
  bool quick = false;
  /// Changes to the default settings. They are functions because the defaults depend on the
  /// adapter, which is not known yet.
  std::vector<std::function<void(measure::Settings&)>> overrides{};
  /// How long the device may go without answering.
  measure::Seconds timeout{60};
};

/// A user's matrix for spmv-file. It is read once, and can then be measured on several cards.
std::shared_ptr<const bench::NamedMatrix> read_matrix(const base::Files& files,
                                                      const std::string& path);

struct RunRequest {
  /// Patterns for the ids or groups of benchmarks. With no pattern, all benchmarks run.
  std::vector<std::string> globs{};
  std::shared_ptr<const bench::NamedMatrix> matrix{};
  MeasureOptions options{};
};
JobResult run(const RunRequest& request, const Front& front);

struct SweepRequest {
  /// The benchmark. It may be empty when a sweep is resumed.
  std::string id{};
  /// Each axis is written as NAME=VALUES.
  std::vector<std::string> axes{};
  /// An interrupted sweep, whose axes, settings and finished rows are kept.
  std::optional<measure::ResultFile> resume{};
  MeasureOptions options{};
};
JobResult sweep(const SweepRequest& request, const Front& front);

struct KernelRequest {
  /// The path of the spec, which is opened through `files`.
  std::string spec{};
  base::Files files{};
  /// Each axis is written as NAME=VALUES, and replaces the spec's own values.
  std::vector<std::string> axes{};
  MeasureOptions options{};
  /// With either of these, the configurations are searched and not all measured. The time is for
  /// the whole job, and the count for each problem size.
  std::optional<measure::Seconds> search_time{};
  std::optional<std::uint64_t> search_count{};
  /// Tries each configuration with bounded loops before it is let run freely, which costs one more
  /// compilation. It is for a browser, which cannot end a kernel and may stop drawing the page.
  bool tries_loops = false;
  /// Gets the paths of all the files that the job reads, before anything is measured. It may throw.
  std::function<void(const std::vector<std::string>&)> on_inputs = [](const auto&) {};
};

struct KernelResult : JobResult {
  /// The WGSL of each winner's passes, each after a label such as "n=1024.pass2". The label is
  /// empty if the spec has only one problem size and one pass.
  std::vector<std::pair<std::string, std::string>> winning_shaders{};
};
KernelResult kernel(const KernelRequest& request, const Front& front);

/// A commented spec to start from, which names the shader as `name_in_spec`.
std::string starter_spec(const base::Files& files, const std::string& shader,
                         const std::string& name_in_spec);

/// Like KernelRequest, but for kernels that a program describes in C++.
struct ProgramKernelsRequest {
  std::vector<Benchmark> benchmarks{};
  /// Patterns for the names of the benchmarks. With no pattern, all benchmarks run.
  std::vector<std::string> globs{};
  std::vector<std::string> axes{};
  MeasureOptions options{};
};
JobResult kernel(const ProgramKernelsRequest& request, const Front& front);

}  // namespace gpuassay::workflow
