// Evaluates a spec at each point of its axes, and checks it against the declarations in its
// shaders. No device is needed.
#pragma once

#include <memory>

#include "gpu/device.hpp"
#include "tune/spec.hpp"

namespace gpuassay::tune {

struct Launch {
  gpu::Shader shader;
  gpu::Extent workgroup_size{};
  gpu::Extent workgroups{};
  std::uint64_t workgroup_bytes = 0;
  /// For each binding of the shader, an index into the spec's buffers followed by its uniforms.
  std::vector<std::size_t> resources{};
};

/// What a buffer holds at one point.
struct Array {
  std::vector<std::uint64_t> shape{};
  std::uint64_t count = 1;
  /// The range of the random contents. `low` equals `high` for a buffer filled with one value.
  double low = 0;
  double high = 0;
  std::filesystem::path file{};
  std::filesystem::path expected{};

  bool operator==(const Array&) const = default;
};

/// A spec with every axis set to one value, and every expression evaluated.
struct Configuration {
  measure::Fields point;
  /// The values in `point` that come from [sizes], and so define the problem.
  measure::Fields problem{};
  std::vector<Array> arrays{};
  std::vector<std::vector<std::uint32_t>> uniforms{};
  std::vector<Launch> passes{};
  /// The buffers that a pass may write.
  std::set<std::size_t> written{};
  std::set<Feature> needs{};
  bool uses_workgroup_memory = false;
  double operations = 0;
  double bytes = 0;
  /// The reference's passes, at the first point of the same problem.
  std::shared_ptr<const Configuration> reference{};
};

/// The configurations that meet the spec's constraints, grouped by problem. Throws invalid_argument
/// or io.
std::vector<Configuration> plan(const Spec& spec);

}  // namespace gpuassay::tune
