// How a benchmark is described.
//
// A Definition is an entry of the catalogue, and needs no device. It has one or more
// KernelVariants, which do the same work in different shapes. For a given device and size, a
// variant makes a Job, which can be timed and checked.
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
#include "primitives/tuning.hpp"

namespace gpuassay::bench {

/// A kernel at one size, ready to run.
struct Job {
  /// The operations, bytes or whatever the benchmark's unit counts, in one sample.
  double work = 0;
  /// What calibration chose, for the row.
  measure::Fields tuned{};
  std::vector<std::string> notes{};
  /// Takes one sample.
  std::function<measure::Timing()> run;
  /// Runs all the work of a sample on poisoned outputs. Throws device_incorrect on a wrong answer,
  /// or if any of the work was left out.
  std::function<void()> check;
  /// If set, a shorter check that takes the place of `check` before the first sample.
  std::function<void()> first_check{};
  /// If set, adds to the row what the output of the last check tells about the device.
  std::function<void(measure::Row&)> observe{};
  /// The time of a sample is mostly the host's.
  bool host_bound = false;
  /// False if `check` has no right answer to compare with.
  bool verified = true;
  /// What one unit of `work` takes, for the roofline.
  std::optional<measure::OperationsAndBytes> demand{};
};

/// Something that a sweep may vary. Its values are whole numbers from 1 to `max_value`.
struct Parameter {
  std::string name;
  std::string meaning;
  std::int64_t max_value = std::int64_t{1} << 40;
  /// The values of a sweep that does not name this parameter. If there are none, such a sweep
  /// leaves it as `run` has it.
  std::vector<measure::Field> values{};
};

inline const Parameter workgroup_size_parameter{"workgroup_size", "Threads in a workgroup",
                                                1 << 16};

inline std::int64_t value_or(const measure::Fields& point, const std::string& name,
                             std::int64_t otherwise) {
  return point.contains(name) ? std::get<std::int64_t>(point.at(name)) : otherwise;
}

/// One shape of a benchmark. Calibration keeps the shape that is fastest on the device.
struct KernelVariant {
  /// Missing where the work is done by copies alone, or by the library.
  std::optional<gpu::Shader> shader{};
  /// What tells this variant from the others.
  measure::Fields shape{};
  std::function<measure::SizeRange(const Workbench&)> sizes = [](const Workbench&) {
    return measure::SizeRange{};
  };
  /// Throws too_large, which skips the row, if the device or the memory budget cannot hold the job.
  std::function<Job(Workbench&, std::uint64_t size)> job;
  /// In place of `shader`, the shaders of a workload, whose shapes the library picks.
  std::function<std::vector<gpu::Shader>(const primitives::Tuning&)> library{};
  /// Called before compiling. Throws too_large or unsupported, which skip the row.
  std::function<void(const gpu::Device&)> admit = [](const gpu::Device&) {};

  std::vector<Parameter> parameters{};
  /// The variant with some of its parameters set. Throws unsupported for values that make no sense.
  std::function<KernelVariant(const measure::Fields& point)> at{};

  /// The shaders that it runs, with the one that matters most first.
  std::vector<gpu::Shader> shaders(const primitives::Tuning& tuning) const {
    if (library) return library(tuning);
    return shader ? std::vector{*shader} : std::vector<gpu::Shader>{};
  }
};

/// `kernel`, skipped on a device whose workgroups cannot have so many threads.
inline KernelVariant with_workgroup_size(KernelVariant kernel, std::uint64_t threads) {
  kernel.admit = [=](const gpu::Device& device) { device.require_workgroup({threads, 1, 1}); };
  return kernel;
}

struct Definition {
  std::string id;
  /// The points of a curve share an id and differ here.
  measure::Fields params{};
  /// The heading that the benchmark stands under. A glob may name it too.
  std::string group;
  std::string unit;
  measure::Better better = measure::Better::higher;
  std::vector<Feature> needs{};
  /// These three are the texts of `list` and `explain`.
  std::string summary;
  std::string counted;
  std::string checked;
  std::optional<measure::Ceiling> ceiling{};
  /// Set when the benchmark may be bound by either arithmetic or memory. The job's demand gives the
  /// work ratio.
  std::optional<measure::Ceiling> memory_ceiling{};
  /// Neighbours with the same number are sampled in turn, and hold their memory at the same time.
  std::size_t batch = 0;
  /// See Row::auxiliary.
  bool auxiliary = false;
  /// The first suits most devices, and is the only one that a quick run uses.
  std::vector<KernelVariant> kernels;
};

}  // namespace gpuassay::bench
