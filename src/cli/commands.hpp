// The commands, apart from how their arguments are parsed. Each returns its exit code.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/app.hpp"
#include "measure/result.hpp"

namespace gpuassay::cli {

/// A path, or "-" for standard output.
using JsonTarget = std::optional<std::string>;

struct DevicesRequest {
  JsonTarget json;
};
int devices(const DevicesRequest& request);

struct ListRequest {
  std::vector<std::string> globs;
  JsonTarget json;
};
int list(const ListRequest& request);

struct ExplainRequest {
  std::string id;
  bool wgsl = false;
  JsonTarget json;
};
int explain(const ExplainRequest& request);

struct RunRequest {
  std::vector<std::string> globs;
  AdapterChoice adapter;
  bool quick = false;
  /// Applies the flags that were given to the defaults, which depend on the adapter.
  std::vector<std::function<void(measure::Settings&)>> overrides;
  measure::Seconds timeout{60};
  JsonTarget json;
};
int run(const RunRequest& request, const Hooks& hooks);

}  // namespace gpuassay::cli
