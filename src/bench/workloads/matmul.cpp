// Dense matrix products.
#include <cmath>

#include "bench/families.hpp"
#include "bench/workloads/numbers.hpp"
#include "primitives/dense/product.hpp"

namespace gpuassay::bench {
namespace {

/// Calibration sizes a pass in bytes, so one block stands for one 128×128×128 product.
std::uint64_t cube_bytes(std::uint64_t side) {
  return side / 128 * (side / 128) * (side / 128) * block_bytes;
}

std::uint64_t matmul_extent(const Workbench& bench) {
  return cube_bytes(std::min<std::uint64_t>(
      4096, std::bit_floor(static_cast<std::uint64_t>(std::sqrt(own_array_bytes(bench) / 8)))));
}

/// The first `number_period` rows of the product. B follows A in the numbers.
Words product_rows(const Workbench& bench, const detail::Matmul& matmul) {
  const auto [m, n, k] = matmul.shape;
  std::vector<int> rows(base::host_size(std::uint64_t{std::min(number_period, m)} * n));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::uint64_t column = i % n;
    if (column >= number_period) {
      rows[i] = rows[i - number_period];
      continue;
    }
    for (std::uint64_t step = 0; step < number_period; ++step) {
      const std::uint64_t in_b = matmul.transpose_b ? column * k + step : step * n + column;
      rows[i] += static_cast<int>(base::divide_up(k - step, number_period)) *
                 small_number(bench, std::uint64_t{i / n} * k + step) *
                 small_number(bench, std::uint64_t{m} * k + in_b);
    }
  }
  return gpu::packed_as(primitives::sum_type(matmul.operands), rows);
}

/// `matmul` gives the types and the layout.
Pass matmul_pass(Workbench& bench, std::uint64_t bytes, detail::Matmul matmul) {
  const int doublings = std::countr_zero(std::bit_floor(bytes / block_bytes));
  matmul.shape = {128U << (doublings + 2) / 3, 128U << (doublings + 1) / 3, 128U << doublings / 3};
  const auto [m, n, k] = matmul.shape;
  const std::uint64_t a_count = std::uint64_t{m} * k;
  const std::uint64_t b_count = std::uint64_t{k} * n;
  const std::uint64_t item_size = primitives::operand_bytes(matmul.operands);
  matmul.a = bench.target().slice(0, a_count, item_size);
  matmul.b = bench.target().slice(a_count, b_count, item_size);
  const gpu::Bytes output = bench.device().allocate(std::uint64_t{m} * n, 4);

  primitives::ScratchPool scratch;
  primitives::Recorder recorder(bench.device(), scratch);
  const primitives::ProductKernel kernel = choose_kernel(recorder, matmul);
  record(recorder, kernel, matmul, output);
  const double operand_bytes = static_cast<double>(item_size) / 2 * (1.0 / m + 1.0 / n);
  return {.commands = recorder.commands,
          .work = 2.0 * m * n * k,
          .output = output,
          .setup = {make_numbers(bench, a_count + b_count, primitives::wgsl_name(matmul.operands))},
          .verify =
              [=, &bench](Verifier& verifier, std::uint64_t /*passes*/) {
                if (matmul.operands == detail::Operands::i8)
                  return verifier.expect_equal(output, product_rows(bench, matmul));
                check_floats(verifier, output, product_rows(bench, matmul));
              },
          .tuned = {{"m", matmul.shape.m},
                    {"n", matmul.shape.n},
                    {"k", matmul.shape.k},
                    {"tile", kernel.name()}},
          .demand = {{.operations = 1, .bytes = operand_bytes + 2.0 / k}},
          .on_matrix_units = kernel.fragment.has_value()};
}

Sizing by_side() {
  return {"The side of the matrices, a power of two, at least 128",
          [](std::uint64_t side) {
            return side < 128 ? 0 : std::bit_floor(std::min<std::uint64_t>(side, 1 << 20));
          },
          cube_bytes};
}

Definition matmul_workload(const std::string& id, const std::string& what,
                           const detail::Matmul& matmul, const char* ceiling,
                           const char* matrix_ceiling) {
  return {
      .id = id,
      .group = "workloads",
      .unit = matmul.operands == detail::Operands::i8 ? "OP/s" : "FLOP/s",
      .summary = "The library's " + what + ", up to 4096×4096 matrices",
      .counted = "Two operations for each multiply-add.",
      .checked = "Every element must equal the host's.",
      .ceiling = {{ceiling}},
      .matrix_ceiling = {{matrix_ceiling}},
      .kernels = {workload_kernel(
          {id, [=](const primitives::Tuning& tuning) { return shaders(tuning, matmul); },
           matmul_extent,
           [=](Workbench& bench, std::uint64_t bytes) { return matmul_pass(bench, bytes, matmul); },
           by_side()})}};
}

}  // namespace

std::vector<Definition> matmul_workloads() {
  return {matmul_workload("matmul", "f32 matrix product", {}, "f32-fma-scalar", "matrix-f32"),
          matmul_workload("matmul-f16", "f16 matrix product with f32 sums",
                          {.operands = detail::Operands::f16}, "f32-fma-scalar", "matrix-f16-f32"),
          matmul_workload("matmul-i8", "int8 matrix product with B transposed",
                          {.operands = detail::Operands::i8, .transpose_b = true}, "i8-dp4a",
                          "matrix-i8")};
}

}  // namespace gpuassay::bench
