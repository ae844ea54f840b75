// What the catalogue says about a benchmark, and what the runner needs from it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/workbench.hpp"
#include "gpu/shader.hpp"
#include "measure/calibration.hpp"
#include "measure/result.hpp"

namespace gpuassay::bench {

/// A kernel at one size, ready to run.
struct Job {
  /// Operations, bytes or whatever the benchmark's unit counts, in one run.
  double work = 0;
  measure::Fields tuned{};
  std::vector<std::string> notes{};
  std::function<measure::Timing()> run;
  /// Runs the timed pipeline on poisoned outputs. Throws device_incorrect on a wrong answer.
  std::function<void()> check;
  /// Adds to the row what the output of the last check tells about the device.
  std::function<void(measure::Row&)> observe{};
  /// Its time is mostly the host's.
  bool host_bound = false;
  /// False if `check` has nothing to compare with.
  bool verified = true;
  std::optional<measure::Demand> demand{};
};

/// What a sweep may vary. Its values are whole numbers from 1 to `most`.
struct Parameter {
  std::string name;
  std::string meaning;
  std::int64_t most = std::int64_t{1} << 40;
  /// Those of a sweep that does not name it. With none, such a sweep leaves it as `run` has it.
  std::vector<measure::Field> values{};
};

inline const Parameter workgroup_size_parameter{"workgroup_size", "Threads in a workgroup",
                                                1 << 16};

inline std::int64_t value_or(const measure::Fields& point, const std::string& name,
                             std::int64_t otherwise) {
  return point.contains(name) ? std::get<std::int64_t>(point.at(name)) : otherwise;
}

/// One shape of a benchmark. Calibration keeps the one that is fastest on the device.
struct Kernel {
  /// Missing where the work is done by copies alone, or by the library.
  std::optional<gpu::Shader> shader{};
  measure::Fields shape{};
  std::function<measure::SizeRange(const Workbench&)> sizes = [](const Workbench&) {
    return measure::SizeRange{};
  };
  /// Throws too_large, which skips the row, if the device or the memory budget cannot hold it.
  std::function<Job(Workbench&, std::uint64_t size)> job;
  /// The shaders of a workload, whose shapes the library picks by the device's limits.
  std::function<std::vector<gpu::Shader>(const Limits&)> library{};
  /// Throws too_large or unsupported, which skip the row, for what must not reach the compiler.
  std::function<void(const gpu::Device&)> admit = [](const gpu::Device&) {};

  std::vector<Parameter> parameters{};
  /// The kernel with some of its parameters set. Throws unsupported for values that make no sense.
  std::function<Kernel(const measure::Fields& point)> at{};

  /// All that it runs, the one that matters most first.
  std::vector<gpu::Shader> shaders(const Limits& limits) const {
    if (library) return library(limits);
    return shader ? std::vector{*shader} : std::vector<gpu::Shader>{};
  }
};

inline Kernel with_workgroup_size(Kernel kernel, std::uint64_t threads) {
  kernel.admit = [=](const gpu::Device& device) { device.require_workgroup({threads, 1, 1}); };
  return kernel;
}

struct Benchmark {
  std::string id;
  /// The points of a curve share an id and differ here.
  measure::Fields params{};
  /// The heading that it stands under. A glob may name it too.
  std::string group;
  std::string unit;
  measure::Better better = measure::Better::higher;
  std::vector<Feature> needs{};
  /// For `list` and `explain`.
  std::string summary;
  std::string counted;
  std::string checked;
  std::optional<measure::Ceiling> ceiling{};
  /// That of memory, beside one of arithmetic. The job's demand gives its work ratio.
  std::optional<measure::Ceiling> other_ceiling{};
  /// Neighbours with the same number are sampled in turn, and hold their memory at the same time.
  std::size_t batch = 0;
  /// See Row::auxiliary.
  bool auxiliary = false;
  /// The first suits most devices, and is the only one that a quick run uses.
  std::vector<Kernel> kernels;
};

}  // namespace gpuassay::bench
