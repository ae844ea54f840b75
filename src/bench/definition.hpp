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
#include "gpuassay/batch.hpp"
#include "measure/calibration.hpp"
#include "measure/result.hpp"
#include "primitives/tuning.hpp"

namespace gpuassay::bench {

/// A kernel at one size, ready to run.
struct Job {
  /// The operations, bytes or whatever the benchmark's unit counts, in one sample.
  double work = 0;
  /// The values that calibration chose. They are reported in the result's row.
  measure::Fields tuned{};
  std::vector<std::string> notes{};
  /// Takes one sample.
  std::function<measure::Timing()> run;
  /// Fills the outputs with the poison word, a marker that reveals unwritten output, and runs all
  /// the work of a sample. Throws device_incorrect on a wrong answer, or if any work was left out.
  std::function<void()> check;
  /// If set, a shorter check that takes the place of `check` before the first sample.
  std::function<void()> first_check{};
  /// If set, it is called after the last check, and adds to the row what that check tells. It may
  /// lower the row's status to unverified.
  std::function<void(measure::Row&)> observe{};
  /// True if a sample spends most of its time on the host.
  bool host_bound = false;
  /// False if `check` has no right answer to compare with.
  bool verified = true;
  /// The operations and bytes that one unit of `work` needs, for the roofline chart.
  std::optional<measure::OperationsAndBytes> demand{};
  /// True if the library chose to do the work on the matrix units.
  bool on_matrix_units = false;
};

/// Something that a sweep may vary. Its values are whole numbers from 1 to `max_value`.
struct Parameter {
  std::string name;
  std::string meaning;
  std::int64_t max_value = std::int64_t{1} << 40;
  /// The default values, for a sweep that does not name this parameter. If there are none, such a
  /// sweep keeps the value that the `run` command uses.
  std::vector<measure::Field> values{};
};

inline const Parameter workgroup_size_parameter{"workgroup_size", "Threads in a workgroup",
                                                1 << 16};

inline std::int64_t value_or(const measure::Fields& point, const std::string& name,
                             std::int64_t otherwise) {
  return point.contains(name) ? std::get<std::int64_t>(point.at(name)) : otherwise;
}

/// One shape of a benchmark, such as a choice of workgroup size and unrolling. Calibration keeps
/// the shape that is fastest on the device.
struct KernelVariant {
  /// Missing where the work is done by copies alone, or by the library.
  std::optional<gpu::Shader> shader{};
  /// The settings that distinguish this variant from the benchmark's other variants.
  measure::Fields shape{};
  std::function<measure::SizeRange(const Workbench&)> sizes = [](const Workbench&) {
    return measure::SizeRange{};
  };
  /// Throws too_large, which skips the row, if the device or the memory budget cannot hold the job.
  std::function<Job(Workbench&, std::uint64_t size)> job{};
  /// Set instead of `shader` for a workload, which times a library algorithm. Returns the shaders
  /// that the library picks for the device.
  std::function<std::vector<gpu::Shader>(const primitives::Tuning&)> library{};
  /// If set, records the library's calls on a tiny input. The shaders that they use are compiled
  /// ahead too.
  std::function<void(Batch&)> rehearse{};
  /// Called before compiling. Throws too_large or unsupported, which skip the row.
  std::function<void(const gpu::Device&)> admit = [](const gpu::Device&) {};
  /// Set where the shapes depend on the device. Returns the variants that take this one's place, or
  /// throws unsupported.
  std::function<std::vector<KernelVariant>(const primitives::Tuning&)> on_device{};

  std::vector<Parameter> parameters{};
  /// Returns this variant with the parameters in `point` set. Throws unsupported for invalid
  /// values.
  std::function<KernelVariant(const measure::Fields& point)> at{};

  /// The shaders that this variant runs, with the main shader first.
  std::vector<gpu::Shader> shaders(const primitives::Tuning& tuning) const {
    if (library) return library(tuning);
    return shader ? std::vector{*shader} : std::vector<gpu::Shader>{};
  }
};

/// Returns `kernel`, marked to be skipped on a device that cannot run workgroups of `threads`.
inline KernelVariant with_workgroup_size(KernelVariant kernel, std::uint64_t threads) {
  kernel.admit = [=](const gpu::Device& device) { device.require_workgroup({threads, 1, 1}); };
  return kernel;
}

struct Definition {
  std::string id;
  /// The points of a curve, such as latency by working-set size, share an id and differ in
  /// `params`.
  measure::Fields params{};
  /// The heading under which the benchmark is listed. A glob can select benchmarks by group too.
  std::string group;
  std::string unit;
  measure::Better better = measure::Better::higher;
  std::vector<Feature> needs{};
  /// The texts that `list` and `explain` print: what is measured, what counts as work, and how the
  /// output is checked.
  std::string summary;
  std::string counted;
  std::string checked;
  /// The benchmark that measures the hardware limit on this benchmark's rate.
  std::optional<measure::Ceiling> ceiling{};
  /// Takes the place of `ceiling` if the job runs on the matrix units.
  std::optional<measure::Ceiling> matrix_ceiling{};
  /// Set when the benchmark may be bound by either arithmetic or memory. The job's demand gives the
  /// work ratio.
  std::optional<measure::Ceiling> memory_ceiling{};
  /// Adjacent benchmarks with the same batch number take turns being sampled, and so hold their
  /// memory at the same time.
  std::size_t batch = 0;
  /// See Row::auxiliary.
  bool auxiliary = false;
  /// The first variant suits most devices, and a quick run uses no other.
  std::vector<KernelVariant> kernels;

  std::vector<KernelVariant> kernels_on(const primitives::Tuning& tuning) const {
    return kernels.front().on_device ? kernels.front().on_device(tuning) : kernels;
  }
};

}  // namespace gpuassay::bench
