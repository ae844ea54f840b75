// The commands, apart from how their arguments are parsed. Each returns its exit code.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/soak.hpp"
#include "cli/app.hpp"
#include "measure/result.hpp"

namespace gpuassay::cli {

/// A path, or "-" for standard output.
using FileTarget = std::optional<std::string>;
/// From a flag, such as --json, to its value.
using FileTargets = std::map<std::string, FileTarget>;

struct DevicesRequest {
  FileTarget json;
};
int devices(const DevicesRequest& request);

struct ListRequest {
  std::vector<std::string> globs;
  FileTarget json;
};
int list(const ListRequest& request);

struct ExplainRequest {
  std::string id;
  bool wgsl = false;
  FileTarget json;
};
int explain(const ExplainRequest& request);

struct RunRequest {
  std::vector<std::string> globs;
  AdapterChoice adapter;
  bool quick = false;
  std::optional<std::string> matrix;
  bool all_adapters = false;
  /// Applies the flags that were given to the defaults, which depend on the adapter.
  std::vector<std::function<void(measure::Settings&)>> overrides;
  measure::Seconds timeout{60};
  FileTargets files;
};
int run(const RunRequest& request, const Hooks& hooks);

struct SweepRequest {
  std::string id;
  /// Each as NAME=VALUES.
  std::vector<std::string> axes;
  /// A result file, or empty for that of --json.
  std::optional<std::string> resume;
  RunRequest run;
};
int sweep(const SweepRequest& request, const Hooks& hooks);

struct KernelRequest {
  std::string spec;
  std::vector<std::string> axes;
  RunRequest run;
};
int kernel(const KernelRequest& request, const Hooks& hooks);

struct CheckRequest {
  std::vector<std::string> globs;
  AdapterChoice adapter;
  bool list = false;
  bool all_adapters = false;
  bool strict = false;
  std::optional<measure::Seconds> soak;
  check::MemoryAmount soak_memory;
  measure::Seconds timeout{60};
  FileTargets files;
};
int check(const CheckRequest& request, const Hooks& hooks);

struct ReportRequest {
  std::vector<std::string> results;
  FileTargets files;
};
int report_results(const ReportRequest& request);

struct CompareRequest {
  std::string before;
  std::string after;
  std::vector<std::string> globs;
  double threshold = 0.05;
  FileTarget json;
};
int compare(const CompareRequest& request);

struct FleetRequest {
  std::vector<std::string> results;
  std::vector<std::string> baselines;
  std::optional<std::size_t> expect;
  /// Over that of `compare`, since good cards of one model differ by a few percent.
  double threshold = 0.08;
  FileTarget json;
};
int fleet(const FleetRequest& request);

}  // namespace gpuassay::cli
