#include <fmt/format.h>

#include <cmath>

#include "base/glob.hpp"
#include "primitives/call.hpp"
#include "primitives/dense/product.hpp"

namespace gpuassay {
namespace primitives {
namespace {

/// Checks everything but the output, and returns the number of elements in the products.
std::uint64_t check_product(Call& call, const detail::Matmul& matmul) {
  const auto [m, n, k] = matmul.shape;
  const std::uint64_t item_size = operand_bytes(matmul.operands);
  const auto operand = [&](std::string_view name, const gpu::Bytes& bytes, std::uint64_t each) {
    const bool shared = matmul.batches == 1 || bytes.size / item_size == each;
    if (!shared) call.require_bindable(name, each, item_size * matmul.batches);
    call.input(name, bytes, shared ? each : each * matmul.batches, item_size);
  };
  operand("A", matmul.a, std::uint64_t{m} * k);
  operand("B", matmul.b, std::uint64_t{k} * n);
  call.require_bindable("the product in 32 bits", std::uint64_t{m} * n,
                        std::uint64_t{4} * matmul.batches);
  call.require(std::isfinite(matmul.alpha) && std::isfinite(matmul.beta),
               "alpha and beta must be finite");
  call.require(matmul.tile.empty() || base::glob_matches("plain-*x*x*-*x*", matmul.tile) ||
                   base::glob_matches("matrix-*x*x*-*x*", matmul.tile),
               fmt::format("{:?} is not the name of a tile", matmul.tile));
  return std::uint64_t{m} * n * matmul.batches;
}

}  // namespace

void record(Recorder& recorder, const detail::Matmul& matmul, const gpu::Bytes& output) {
  if (output.size == 0) return;
  const ProductKernel kernel = choose_kernel(recorder, matmul);
  record(recorder, kernel, matmul, output);
  if (!recorder.rehearsal) return;
  recorder.compile(kernel.shader(true));
  recorder.compile(kernel.shader(false));
  if (!kernel.fragment && matmul.operands != detail::Operands::i8) return;
  for (const gpu::Shader& shader : repack_shaders(matmul.operands)) recorder.compile(shader);
}

}  // namespace primitives

detail::Bytes detail::matmul(Target target, const Matmul& matmul) {
  primitives::Call call(target, "matmul");
  const std::uint64_t count = primitives::check_product(call, matmul);
  call.require(matmul.beta == 0 || matmul.output, "beta needs an output to add to");
  const Bytes output = call.output("the output", matmul.output, count, matmul.half_output ? 2 : 4);
  record(call, matmul, output);
  call.finish();
  return matmul.output.value_or(output);
}

std::string detail::tune_matmul(const Context& context, const Matmul& matmul) {
  primitives::Call call(context, "tune_matmul");
  call.require(primitives::check_product(call, matmul) > 0, "the product is empty");
  return fastest_kernel(call, matmul).name();
}

}  // namespace gpuassay
