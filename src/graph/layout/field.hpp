// The field is the repulsion that each node feels, before it is multiplied by the node's own mass
// and by LayoutOptions::scaling.
#pragma once

#include "gpuassay/layout.hpp"
#include "graph/each.hpp"

namespace gpuassay::graph {

/// Returns the Step for a kernel of `file` in 2 or 3 dimensions, with the helpers of space.wgsl.
Step layout_step(gpu::ShaderTemplate file, const std::string& kernel, unsigned dimensions);

gpu::Shader exact_shader(unsigned dimensions);
gpu::Shader grid_shader(unsigned dimensions);

class Field {
 public:
  /// A body is a node's position followed by its mass, which is at least 1. `bodies` must not be
  /// empty.
  Field(const Context& context, Vectors bodies, unsigned dimensions, Repulsion method);

  void record(Batch& batch) const;

  /// For each node, the sum of mass × direction / distance over all other nodes.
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

/// Computes the field on the host, for one node that shares its position with no other. The fourth
/// component is the sum of the terms' lengths.
std::array<double, 4> host_field(std::span<const Vec4> bodies, std::size_t node);

/// The greatest number of roundings that a term goes through in a sum of the exact method.
double exact_field_roundings(std::uint64_t nodes);

/// How far a computed field is from the exact field. A node's error is the length of `found` minus
/// `exact`, and NaN counts as infinite. `median` is the median of each error divided by its exact
/// length. `high` and `greatest` are the 99th percentile and the maximum of the errors, divided by
/// the RMS of the exact lengths.
struct FieldErrors {
  double median = 0;
  double high = 0;
  double greatest = 0;

  /// Whether the errors are within the accuracy that the grid method promises.
  bool acceptable() const { return median <= 0.02 && high <= 0.1 && greatest <= 1; }
};
FieldErrors field_errors(std::span<const Vec4> found, std::span<const Vec4> exact);

}  // namespace gpuassay::graph
