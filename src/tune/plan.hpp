// A spec worked out at each point of its axes, and compared with its shaders. No device is needed.
#pragma once

#include <memory>

#include "tune/spec.hpp"
#include "gpu/device.hpp"

namespace gpuassay::tune {

struct Launch {
  gpu::Shader shader;
  gpu::Extent workgroup_size{};
  gpu::Extent workgroups{};
  std::uint64_t workgroup_bytes = 0;
  /// For each slot of the shader, its place among the spec's buffers and then its uniforms.
  std::vector<std::size_t> resources{};
};

/// What a buffer holds at one point.
struct Array {
  std::vector<std::uint64_t> shape{};
  std::uint64_t count = 1;
  /// Of random contents. They are equal for a fill.
  double low = 0;
  double high = 0;
  std::filesystem::path file{};
  std::filesystem::path expected{};

  bool operator==(const Array&) const = default;
};

struct Configuration {
  measure::Fields point;
  /// The sizes among them.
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

/// Those that meet the constraints, one problem after another. Throws invalid_argument or io.
std::vector<Configuration> plan(const Spec& spec);

}  // namespace gpuassay::tune
