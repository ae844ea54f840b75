// What there is to run, for `list`, `explain` and completion. No device is needed.
#pragma once

#include <string>
#include <vector>

#include "measure/result_json.hpp"

namespace gpuassay::workflow {

struct SweepAxis {
  std::string name;
  std::string meaning;
  /// The values used by a sweep that does not name this axis. There may be none.
  std::vector<measure::Field> default_values;
};

/// A benchmark in words.
struct Description {
  std::string id;
  std::string group;
  std::string unit;
  std::string summary;
  std::string counted;
  std::string checked;
  std::vector<Feature> needs;
  /// Why the figure matters.
  std::string why{};
  std::vector<SweepAxis> axes{};
  /// The kernel shapes among which calibration chooses.
  std::vector<measure::Fields> shapes{};
};

/// The entry in the JSON of `list` and `explain`.
void to_json(Json& json, const Description& benchmark);

/// For the HTML report: the `summary` and `why` of each benchmark, by its id.
Json benchmark_notes();

// These three throw invalid_argument for a glob or an id that matches no benchmark.

/// The benchmarks that match the globs, or all if there is no glob.
std::vector<Description> list_benchmarks(const std::vector<std::string>& globs);
Description describe_benchmark(const std::string& id);
/// The benchmark's main shader in its first shape, if it has a shader.
std::optional<std::string> wgsl_of_benchmark(const std::string& id);

}  // namespace gpuassay::workflow
