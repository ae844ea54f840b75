// The repulsion that each node feels, for each unit of its own mass and of the scaling.
#pragma once

#include "gpuassay/layout.hpp"
#include "graph/each.hpp"

namespace gpuassay::graph {

/// A kernel of `file` in so many dimensions, with the helpers of space.wgsl.
Step layout_step(gpu::ShaderTemplate file, const std::string& kernel, unsigned dimensions);

gpu::Shader exact_shader(unsigned dimensions);
gpu::Shader grid_shader(unsigned dimensions);

class Field {
 public:
  /// Each of `bodies`, of which there is at least one, is a position and then a mass of 1 or more.
  Field(const Context& context, Vectors bodies, unsigned dimensions, Repulsion method);

  void record(Batch& batch) const;

  /// The sum of mass × direction / distance over all other nodes.
  const Vectors& values() const { return values_; }
  /// The mean position, and the mean squared distance from it.
  const Vectors& centre() const { return centre_; }
  const Vectors& spread() const { return spread_; }

 private:
  void record_exact(Batch& batch) const;
  void record_grid(Batch& batch) const;

  Vectors bodies_;
  unsigned dimensions_;
  Repulsion method_;
  Vectors values_;
  Vectors centre_;
  Vectors spread_;
};

/// The same on the host, for one node that coincides with no other. The last part is the sum of the
/// terms' lengths.
std::array<double, 4> host_field(std::span<const Vec4> bodies, std::size_t node);

/// How many roundings deep a sum of the exact method is at most.
double exact_field_roundings(std::uint64_t nodes);

/// Of the length of `found` less `exact`: the median over the exact length, and the 99th percentile
/// and the greatest over the RMS of that. NaN counts as infinite.
struct FieldErrors {
  double median = 0;
  double high = 0;
  double greatest = 0;

  /// As the grid promises.
  bool acceptable() const { return median <= 0.02 && high <= 0.1 && greatest <= 1; }
};
FieldErrors field_errors(std::span<const Vec4> found, std::span<const Vec4> exact);

}  // namespace gpuassay::graph
