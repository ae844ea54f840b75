// The commands, and the arguments that each takes once they are parsed. A command hands its
// request to the workflow, prints or saves what comes back, and returns the exit code.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/comparison.hpp"
#include "analysis/fleet.hpp"
#include "cli/app.hpp"
#include "report/picture.hpp"
#include "workflow/check.hpp"
#include "workflow/graph.hpp"
#include "workflow/measure.hpp"

namespace gpuassay::cli {

/// A path, or "-" for standard output.
using FileTarget = std::optional<std::string>;
/// Maps each output flag, such as --json, to its value.
using FileTargets = std::map<std::string, FileTarget>;

struct DevicesArguments {
  FileTarget json;
};
int devices_command(const DevicesArguments& arguments);

struct ListArguments {
  std::vector<std::string> globs;
  FileTarget json;
};
int list_command(const ListArguments& arguments);

struct ExplainArguments {
  std::string id;
  bool wgsl = false;
  FileTarget json;
};
int explain_command(const ExplainArguments& arguments);

/// What `run`, `sweep` and `kernel` all take.
struct MeasureArguments {
  workflow::MeasureOptions options;
  FileTargets files;
};

struct RunArguments {
  std::vector<std::string> globs;
  std::optional<std::string> matrix;
  bool all_adapters = false;
  MeasureArguments measure;
};
int run_command(const RunArguments& arguments, const Hooks& hooks);

struct SweepArguments {
  std::string id;
  /// Each axis is written as NAME=VALUES.
  std::vector<std::string> axes;
  /// The result file of the sweep to continue. An empty string means the --json file.
  std::optional<std::string> resume;
  MeasureArguments measure;
};
int sweep_command(const SweepArguments& arguments, const Hooks& hooks);

struct KernelArguments {
  std::string spec;
  /// The shader for which to write `spec`, in place of measuring.
  std::optional<std::string> init;
  std::vector<std::string> axes;
  std::optional<measure::Seconds> search_time;
  std::optional<std::uint64_t> search_count;
  MeasureArguments measure;
};
int kernel_command(const KernelArguments& arguments, const Hooks& hooks);

/// The arguments of a user's program that calls benchmark_main.
struct ProgramArguments {
  std::vector<std::string> globs;
  std::vector<std::string> axes;
  MeasureArguments measure;
};
int program_command(const ProgramArguments& arguments, const std::vector<Benchmark>& benchmarks);

struct CheckArguments {
  workflow::CheckRequest request;
  bool list = false;
  bool strict = false;
  /// Globs for the checks whose deviations `strict` lets pass.
  std::vector<std::string> allowed;
  FileTargets files;
};
int check_command(const CheckArguments& arguments, const Hooks& hooks);

struct ReportArguments {
  std::vector<std::string> results;
  FileTargets files;
};
int report_command(const ReportArguments& arguments);

struct CompareArguments {
  std::string before;
  std::string after;
  analysis::ComparisonOptions options;
  FileTargets files;
};
int compare_command(const CompareArguments& arguments);

struct FleetArguments {
  std::vector<std::string> results;
  std::vector<std::string> baselines;
  std::optional<std::size_t> expect;
  double threshold = analysis::FleetOptions().threshold;
  FileTarget json;
};
int fleet_command(const FleetArguments& arguments);

struct GraphArguments {
  workflow::GraphRequest request;
  std::optional<std::size_t> top;
  /// These two apply if `files` asks for a picture.
  workflow::PictureRequest shown;
  report::PictureOptions picture;
  FileTargets files;
};
int graph_command(const GraphArguments& arguments, const Hooks& hooks);

struct CalibrateArguments {
  workflow::CalibrateRequest request;
  FileTarget json;
};
int calibrate_command(const CalibrateArguments& arguments, const Hooks& hooks);

}  // namespace gpuassay::cli
