// The check that a kernel on matrix units must pass before the library uses it.
#include <fmt/format.h>

#include <numeric>
#include <random>

#include "primitives/dense/product.hpp"

namespace gpuassay::primitives {
namespace {

/// Returns `lines` runs of `k` whole numbers, on which every sum is exact. They use all the bits of
/// their type, so that a unit that rounds its operands or its sums gives a wrong answer.
std::vector<int> exact_operand(detail::Operands operands, std::size_t lines, std::size_t k,
                               std::uint32_t which) {
  std::mt19937 random(0x3a7 + which);
  const bool integers = operands == detail::Operands::i8;
  std::vector<int> numbers(lines * k);
  for (int& number : numbers)
    number = integers ? static_cast<int>(random() % 256) - 128 : static_cast<int>(random() % 3) - 1;
  if (integers) return numbers;
  // The first line holds one number with a full mantissa. Those of A and B never meet.
  std::fill_n(numbers.begin(), k, 0);
  numbers[which] = operands == detail::Operands::f32 ? 0xffffff : 0x7ff;
  // The second line gives sums that f16 cannot hold.
  for (std::size_t i = 2; i < k; ++i) numbers[k + i] *= 63;
  return numbers;
}

std::vector<int> transposed(const std::vector<int>& numbers, std::size_t columns) {
  std::vector<int> result(numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i)
    result[i % columns * (numbers.size() / columns) + i / columns] = numbers[i];
  return result;
}

std::optional<std::string> wrong_element(const gpu::Device& device, const ProductKernel& kernel) {
  // More than one tile each way, and enough slices to fill every stage of the kernel's pipeline.
  const std::size_t m = gpu::word(kernel.tile.rows + 8);
  const std::size_t n = gpu::word(kernel.tile.columns + 8);
  const std::size_t k = gpu::word(kernel.tile.depth * 3);
  const std::vector<int> a = exact_operand(kernel.operands, m, k, 0);
  const std::vector<int> b = exact_operand(kernel.operands, n, k, 1);
  const auto upload = [&](const std::vector<int>& numbers, bool along_k) {
    return device.upload(
        gpu::packed_as(wgsl_name(kernel.operands), along_k ? numbers : transposed(numbers, k)));
  };
  const gpu::Bytes output = device.upload(std::vector(m * n, gpu::poison));
  ScratchPool scratch;
  Recorder recorder(device, scratch);
  record(recorder, kernel,
         {.operands = kernel.operands,
          .shape = {gpu::word(m), gpu::word(n), gpu::word(k)},
          .a = upload(a, kernel.along_k[0]),
          .b = upload(b, kernel.along_k[1]),
          .transpose_a = !kernel.along_k[0],
          .transpose_b = kernel.along_k[1]},
         output);
  device.submit(recorder.commands);
  const std::vector<std::uint32_t> words = device.download(output);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const int expected = std::inner_product(&a[i / n * k], &a[i / n * k] + k, &b[i % n * k], 0);
    if (const double found = gpu::sum_at(sum_type(kernel.operands), words, i); found != expected)
      return fmt::format("row {}, column {} is {} and should be {}", i / n, i % n, found, expected);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> fault_of(const gpu::Device& device, const ProductKernel& kernel) {
  try {
    return wrong_element(device, kernel);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::shader_compile) throw;
    return error.what();
  }
}

}  // namespace gpuassay::primitives
