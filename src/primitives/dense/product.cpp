// The dispatches of one matrix product: copies of operands that the kernel cannot read as they are,
// the product, and the rounding to halves.
#include "primitives/dense/product.hpp"

#include <bit>

#include "primitives/dense/pack_halves.wgsl.hpp"
#include "primitives/dense/repack.wgsl.hpp"
#include "primitives/dense/transpose_bytes.wgsl.hpp"

namespace gpuassay::primitives {
namespace {

using gpu::word;

/// A or B, as the kernel will read it: `matrices` of `rows` by `columns` elements.
struct Operand {
  gpu::Bytes bytes;
  std::uint64_t matrices = 1;
  std::uint64_t rows = 0;
  std::uint64_t columns = 0;
  /// `bytes` holds the transposes of those matrices, which happens only with integers.
  bool transposed = false;
  /// The kernel reads a copy of this size.
  bool copied = false;
  std::uint64_t padded_rows = rows;
  std::uint64_t padded_columns = columns;

  std::uint64_t padded_elements() const { return matrices * padded_rows * padded_columns; }
};

/// `which` is 0 for A and 1 for B.
Operand operand_of(const Recorder& recorder, const ProductKernel& kernel,
                   const detail::Matmul& matmul, std::size_t which) {
  const std::uint64_t item_size = operand_bytes(matmul.operands);
  const gpu::Bytes& bytes = which == 0 ? matmul.a : matmul.b;
  const std::uint64_t side = which == 0 ? matmul.shape.m : matmul.shape.n;
  const std::uint64_t k = matmul.shape.k;
  const bool along_k = kernel.along_k.at(which);
  Operand operand{.bytes = bytes,
                  .matrices = bytes.size == side * k * item_size ? 1 : matmul.batches,
                  .rows = along_k ? side : k,
                  .columns = along_k ? k : side,
                  .transposed = along_k != (which == 0 ? !matmul.transpose_a : matmul.transpose_b)};
  if (k == 0 || (!kernel.fragment && item_size > 1)) return operand;

  // Matrix units need whole slices and whole units. Packed dot products need whole words.
  const std::uint64_t k_step = kernel.fragment ? kernel.tile.depth : 4;
  (along_k ? operand.padded_columns : operand.padded_rows) = base::round_up(k, k_step);
  if (!along_k) operand.padded_columns = base::round_up(side, kernel.per_unit());
  operand.copied = operand.transposed || operand.padded_rows != operand.rows ||
                   operand.padded_columns != operand.columns || !recorder.is_aligned(bytes);
  return operand;
}

gpu::Shader repack_shader(std::uint64_t item_size) {
  return {wgsl::repack, {{"per_word", static_cast<std::int64_t>(4 / item_size)}}};
}

/// Returns what the kernel binds for `operand`, after recording any copy.
Binding readable(Recorder& recorder, const Operand& operand, std::uint64_t item_size,
                 Scratch role) {
  Binding input = recorder.bind(operand.bytes, Access::read, item_size);
  if (!operand.copied) return input;
  const gpu::Bytes copy = recorder.scratch(role, operand.padded_elements() * item_size / 4);
  const std::uint64_t words_in_row = operand.padded_columns * item_size / 4;
  std::vector parameters{word(operand.rows), word(operand.columns), input.skip, word(words_in_row)};
  if (operand.transposed) {
    const std::uint64_t tiles =
        operand.matrices * base::divide_up(operand.rows, 64) * base::divide_up(words_in_row, 32);
    parameters.push_back(word(tiles));
    recorder.dispatch({wgsl::transpose_bytes}, parameters, {input.bytes, copy}, tiles);
  } else {
    parameters.insert(parameters.end(), {word(operand.padded_rows), word(copy.size / 4)});
    recorder.dispatch(repack_shader(item_size), parameters, {input.bytes, copy},
                      base::divide_up(copy.size / 4, 256));
  }
  return {copy};
}

std::uint32_t scalar_bits(detail::Operands operands, double value) {
  if (operands == detail::Operands::i8) return static_cast<std::int32_t>(value);
  return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

}  // namespace

Shaders repack_shaders(detail::Operands operands) {
  Shaders all{repack_shader(operand_bytes(operands))};
  if (operands == detail::Operands::i8) all.push_back({wgsl::transpose_bytes});
  return all;
}

bool has_room(const Recorder& recorder, const ProductKernel& kernel, const detail::Matmul& matmul) {
  const auto fits = [&](std::size_t which) {
    return base::product_fits(operand_of(recorder, kernel, matmul, which).padded_elements(),
                              operand_bytes(matmul.operands), recorder.max_binding_bytes());
  };
  return fits(0) && fits(1);
}

void record(Recorder& recorder, const ProductKernel& kernel, const detail::Matmul& matmul,
            const gpu::Bytes& output) {
  const auto [m, n, k] = matmul.shape;
  const std::uint64_t count = std::uint64_t{m} * n * matmul.batches;
  const std::uint64_t item_size = operand_bytes(matmul.operands);
  const std::uint32_t alpha = scalar_bits(matmul.operands, matmul.alpha);
  const std::uint32_t beta = scalar_bits(matmul.operands, matmul.beta);
  // Without the f16 feature two halves share a word, and two threads must not write the same word.
  // So the product goes to f32 scratch memory, and a second dispatch scales and packs it.
  const bool packs = matmul.half_output;
  const gpu::Bytes product = packs ? recorder.scratch(Scratch::product, count) : output;
  const Binding c = recorder.bind(product, Access::write);

  // The plain kernel counts integers in words, and the other kernel's strides count units.
  const std::uint64_t per_item = kernel.fragment ? 1 : kernel.per_unit() / 4;
  const std::uint64_t per_stride = kernel.fragment ? kernel.per_unit() : per_item;
  const std::uint64_t tiles = kernel.tiles_of(matmul);
  std::vector parameters{m,
                         n,
                         word(base::divide_up(k, per_item)),
                         word(base::divide_up(m, kernel.tile.rows)),
                         word(base::divide_up(n, kernel.tile.columns)),
                         word(tiles),
                         packs ? scalar_bits(matmul.operands, 1) : alpha,
                         packs ? 0 : beta,
                         c.skip};
  std::vector<gpu::Bytes> buffers;
  bool aligned = k > 0 && k % kernel.tile.depth == 0 && n % 4 == 0 && c.skip == 0;
  for (const std::size_t which : {0U, 1U}) {
    const Operand operand = operand_of(recorder, kernel, matmul, which);
    const Binding binding =
        readable(recorder, operand, item_size, which == 0 ? Scratch::left : Scratch::right);
    const std::uint64_t stride = operand.padded_columns / per_stride;
    parameters.insert(parameters.end(),
                      {binding.skip, word(stride),
                       word(operand.matrices > 1 ? operand.padded_rows * stride : 0)});
    buffers.push_back(binding.bytes);
    aligned = aligned && binding.skip == 0 && stride % 4 == 0;
  }
  buffers.push_back(c.bytes);
  recorder.dispatch(kernel.shader(aligned), parameters, buffers, tiles);

  if (!packs) return;
  const Binding halves = recorder.bind(output, Access::write, 2);
  recorder.dispatch({wgsl::pack_halves}, {word(count), halves.skip, alpha, beta},
                    {product, halves.bytes}, base::divide_up(count / 2 + 1, 256));
}

}  // namespace gpuassay::primitives
