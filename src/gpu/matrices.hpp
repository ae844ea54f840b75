// A device's matrix units. The threads of a subgroup together hold small matrices, called
// fragments, and one operation multiplies two fragments and adds a third.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "gpu/shader.hpp"

namespace gpuassay::gpu {

class Device;

/// An operation that the device offers: an m by k fragment times a k by n fragment.
struct MatrixShape {
  /// The WGSL names of the operands' type and of the sums' type.
  std::string input;
  std::string result;
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;

  /// Such as "16x8x16".
  std::string name() const;
};

struct MatrixUnits {
  /// Empty without Feature::matrices.
  std::vector<MatrixShape> shapes{};
  /// The driver may pick any power of two in this range. A workgroup's size must be a multiple of
  /// the largest.
  std::int64_t min_subgroup_size = 0;
  std::int64_t max_subgroup_size = 0;

  /// The shapes for these types, largest first.
  std::vector<MatrixShape> shapes_for(std::string_view input, std::string_view result) const;
};

/// The size of a number of the WGSL type `type`, such as "f16".
std::int64_t bytes_of_type(std::string_view type);

/// Packs whole numbers as `type`, which must hold them exactly. Floats are first multiplied by
/// `scale`.
std::vector<std::uint32_t> packed_as(std::string_view type, std::span<const int> numbers,
                                     double scale = 1);

/// Element `index` of an array of the result type `type`.
double sum_at(std::string_view type, std::span<const std::uint32_t> words, std::size_t index);

/// Returns `kernel` with the types and functions of matrices.wgsl before it.
Shader on_matrix_units(const MatrixShape& shape, Shader kernel);

/// Compiles a shader for the matrix units. Throws unsupported if the runtime rejects it, since the
/// experimental syntax may have changed.
void require_accepted(const Device& device, const Shader& shader);

}  // namespace gpuassay::gpu
