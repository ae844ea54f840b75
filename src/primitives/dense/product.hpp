// The kernels of the matrix product. matmul.cpp checks a call's arguments, choice.cpp picks one of
// the kernels that kernels.cpp lists, and product.cpp records its dispatches.
#pragma once

#include "primitives/algorithms.hpp"

namespace gpuassay::primitives {

/// One tile, for one type and layout of the operands.
struct ProductKernel {
  detail::Operands operands{};
  /// Whether the elements of A, and of B, follow each other along k when the kernel reads them.
  std::array<bool, 2> along_k{};
  MatmulTile tile{};
  /// Set if the kernel runs on matrix units.
  std::optional<gpu::MatrixShape> fragment{};
  std::int64_t subgroup_size = 0;
  bool fixed_subgroups = true;

  /// What MatmulOptions::tile calls it, such as "matrix-128x256x32-64x64".
  std::string name() const;
  /// Differs between any two kernels of a device.
  std::string key() const;
  /// The elements that the kernel loads at once.
  std::int64_t per_unit() const;
  std::uint64_t tiles_of(const detail::Matmul& matmul) const;
  /// A plain kernel that is not `aligned` takes any shape and offset, with narrower loads.
  gpu::Shader shader(bool aligned = true) const;
};

using ProductKernels = std::vector<ProductKernel>;

/// The kernels for the types and layout of `matmul`, largest tile first.
ProductKernels plain_kernels(const Tuning& tuning, const detail::Matmul& matmul);
ProductKernels matrix_kernels(const Tuning& tuning, const detail::Matmul& matmul);

constexpr std::string_view wgsl_name(detail::Operands operands) {
  return std::array{"f32", "f16", "i8"}.at(static_cast<std::size_t>(operands));
}

constexpr std::string_view sum_type(detail::Operands operands) {
  return operands == detail::Operands::i8 ? "i32" : "f32";
}

inline std::uint64_t operand_bytes(detail::Operands operands) {
  return gpu::bytes_of_type(wgsl_name(operands));
}

/// Records the product with this kernel.
void record(Recorder& recorder, const ProductKernel& kernel, const detail::Matmul& matmul,
            const gpu::Bytes& output);

/// Whether the copies that `kernel` needs of the operands are small enough to bind.
bool has_room(const Recorder& recorder, const ProductKernel& kernel, const detail::Matmul& matmul);

/// The shaders that may copy these operands before a product.
Shaders repack_shaders(detail::Operands operands);

/// Runs a product whose answer is exact, and waits for it. Returns what went wrong, if the shader
/// was rejected or the answer is wrong.
std::optional<std::string> fault_of(const gpu::Device& device, const ProductKernel& kernel);

/// The kernel that the library uses for `matmul`. The first use of a kernel on matrix units waits
/// for its check, and the first large product waits while the kernels are timed.
ProductKernel choose_kernel(const Recorder& recorder, const detail::Matmul& matmul);

/// Times `matmul` itself with every sound kernel.
ProductKernel fastest_kernel(const Recorder& recorder, const detail::Matmul& matmul);

}  // namespace gpuassay::primitives
