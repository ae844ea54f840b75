// Which kernels of the matrix product a device can run, and their shaders.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "primitives/dense/matmul.wgsl.hpp"
#include "primitives/dense/matmul_fragments.wgsl.hpp"
#include "primitives/dense/product.hpp"
#include "primitives/dense/product.wgsl.hpp"

namespace gpuassay::primitives {
namespace {

using Pair = std::vector<std::int64_t>;

/// Integers are multiplied four at a time along k, and matrix units load them far faster that way
/// too. So they are always read along k, from a copy if need be.
std::array<bool, 2> layout_of(const detail::Matmul& matmul) {
  if (matmul.operands == detail::Operands::i8) return {true, true};
  return {!matmul.transpose_a, matmul.transpose_b};
}

Pair blocks_of(const MatmulTile& tile) {
  return {tile.rows / tile.block_rows, tile.columns / tile.block_columns};
}

std::int64_t threads_of(const ProductKernel& kernel) {
  const Pair blocks = blocks_of(kernel.tile);
  return blocks[0] * blocks[1] * (kernel.fragment ? kernel.subgroup_size : 1);
}

/// The size of the arrays in matmul_fragments.wgsl.
std::uint64_t memory_of(const ProductKernel& kernel, const gpu::MatrixShape& fragment) {
  const MatmulTile& tile = kernel.tile;
  const auto padded = [&](bool along_k, std::int64_t extent, std::int64_t block) {
    return extent * tile.depth +
           (along_k ? extent : extent / block * tile.depth) * kernel.per_unit();
  };
  const Pair blocks = blocks_of(tile);
  return (padded(kernel.along_k[0], tile.rows, tile.block_rows) +
          padded(kernel.along_k[1], tile.columns, tile.block_columns)) *
             operand_bytes(kernel.operands) +
         blocks[0] * blocks[1] * fragment.m * fragment.n * 4;
}

/// The kernel's way of dividing its work, and of aligning fragments, needs such sides.
bool has_usable_sides(const gpu::MatrixShape& shape) {
  return std::ranges::all_of(std::array{shape.m, shape.n, shape.k}, [](std::uint64_t side) {
    return side >= 8 && std::has_single_bit(side);
  });
}

}  // namespace

std::string ProductKernel::name() const {
  return fmt::format("{}-{}x{}x{}-{}x{}", fragment ? "matrix" : "plain", tile.rows, tile.columns,
                     tile.depth, tile.block_rows, tile.block_columns);
}

std::string ProductKernel::key() const {
  return fmt::format("{} {} {} {}", name(), wgsl_name(operands), along_k[0], along_k[1]);
}

std::int64_t ProductKernel::per_unit() const {
  if (!fragment) return operands == detail::Operands::i8 ? 16 : 4;
  return std::min(16 / gpu::bytes_of_type(fragment->input), fragment->k);
}

std::uint64_t ProductKernel::tiles_of(const detail::Matmul& matmul) const {
  return base::divide_up(matmul.shape.m, tile.rows) *
         base::divide_up(matmul.shape.n, tile.columns) * matmul.batches;
}

gpu::Shader ProductKernel::shader(bool aligned) const {
  const auto moves = [&](std::int64_t extent) {
    return std::max<std::int64_t>(1, extent * tile.depth / per_unit() / threads_of(*this));
  };
  gpu::Shader shader{.values = {{"extents", Pair{tile.rows, tile.columns}},
                                {"blocks", blocks_of(tile)},
                                {"along_k", Pair(along_k.begin(), along_k.end())},
                                {"moves", Pair{moves(tile.rows), moves(tile.columns)}}},
                     .parts = {wgsl::product}};
  if (!fragment) {
    shader.source = wgsl::matmul;
    shader.values.insert({{"operands", std::string(wgsl_name(operands))},
                          {"aligned", aligned},
                          {"depth", tile.depth * 4 / per_unit()},
                          {"block_vectors", Pair{tile.block_rows / 4, tile.block_columns / 4}}});
    return shader;
  }
  shader.source = wgsl::matmul_fragments;
  shader.values.insert(
      {{"depth", tile.depth},
       {"per_unit", per_unit()},
       {"unit_words", per_unit() * gpu::bytes_of_type(fragment->input) / 4},
       {"subgroup_size", subgroup_size},
       {"fixed_subgroups", fixed_subgroups},
       {"fragments", Pair{tile.block_rows / fragment->m, tile.block_columns / fragment->n}},
       {"early_rows", tile.block_rows / fragment->m / 2},
       {"writes", std::max<std::int64_t>(1, fragment->m * fragment->n / subgroup_size)},
       {"steps", tile.depth / fragment->k}});
  return gpu::on_matrix_units(*fragment, std::move(shader));
}

ProductKernels plain_kernels(const Tuning& tuning, const detail::Matmul& matmul) {
  ProductKernels kernels;
  for (MatmulTile tile : tuning.matmul) {
    if (matmul.operands == detail::Operands::i8) tile.depth *= 4;
    kernels.push_back({matmul.operands, layout_of(matmul), tile});
  }
  return kernels;
}

ProductKernels matrix_kernels(const Tuning& tuning, const detail::Matmul& matmul) {
  const gpu::MatrixUnits& units = tuning.matrix_units;
  const auto shapes = units.shapes_for(wgsl_name(matmul.operands), sum_type(matmul.operands));
  const auto shape = std::ranges::find_if(shapes, has_usable_sides);
  if (shape == shapes.end()) return {};
  ProductKernels kernels;
  for (const MatmulTile& counts : tuning.matmul_fragments) {
    const ProductKernel kernel{
        .operands = matmul.operands,
        .along_k = layout_of(matmul),
        .tile = {counts.rows * shape->m, counts.columns * shape->n, counts.depth * shape->k,
                 counts.block_rows * shape->m, counts.block_columns * shape->n},
        .fragment = *shape,
        .subgroup_size = units.max_subgroup_size,
        .fixed_subgroups = units.min_subgroup_size == units.max_subgroup_size};
    if (std::cmp_less_equal(threads_of(kernel), tuning.limits.workgroup_invocations) &&
        memory_of(kernel, *shape) <= tuning.limits.workgroup_storage_bytes)
      kernels.push_back(kernel);
  }
  return kernels;
}

Shaders shaders(const Tuning& tuning, const detail::Matmul& matmul) {
  ProductKernels kernels = matrix_kernels(tuning, matmul);
  if (kernels.empty()) kernels = plain_kernels(tuning, matmul);
  Shaders all;
  for (const ProductKernel& kernel : kernels) all.push_back(kernel.shader());
  return all;
}

}  // namespace gpuassay::primitives
