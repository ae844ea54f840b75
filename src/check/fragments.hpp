// Running the matrix units' own operations, without the library's kernels around them.
#pragma once

#include "check/tools.hpp"

namespace gpuassay::checks {

/// The ways to lay out the left operand, the right operand and the result, each by rows or columns.
inline constexpr std::size_t fragment_layouts = 8;

std::string layout_name(std::size_t layout);

gpu::Shader fragment_shader(const gpu::MatrixUnits& units, const gpu::MatrixShape& shape);

/// Multiplies `a`, which has shape.m rows, by `b`, which has shape.n columns. Both are row-major,
/// and their common side is a multiple of shape.k. Each number is multiplied by `scale` as it is
/// converted to the operand type. Returns the row-major product from each layout.
///
/// Throws unsupported if the runtime rejects the shader.
std::vector<std::vector<double>> fragment_products(const gpu::Device& device,
                                                   const gpu::MatrixShape& shape,
                                                   const std::vector<int>& a,
                                                   const std::vector<int>& b, double scale = 1);

}  // namespace gpuassay::checks
