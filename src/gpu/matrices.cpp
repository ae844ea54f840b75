#include "gpu/matrices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "base/half.hpp"
#include "gpu/device.hpp"
#include "gpu/matrices.wgsl.hpp"

namespace gpuassay::gpu {

std::string MatrixShape::name() const { return fmt::format("{}x{}x{}", m, n, k); }

std::vector<MatrixShape> MatrixUnits::shapes_for(std::string_view input,
                                                 std::string_view result) const {
  std::vector<MatrixShape> found;
  for (const MatrixShape& shape : shapes) {
    if (shape.input != input || shape.result != result) continue;
    const auto smaller = [&](const MatrixShape& other) {
      return other.m * other.n * other.k < shape.m * shape.n * shape.k;
    };
    found.insert(std::ranges::find_if(found, smaller), shape);
  }
  return found;
}

std::int64_t bytes_of_type(std::string_view type) {
  if (type.ends_with("8")) return 1;
  return type.ends_with("16") ? 2 : 4;
}

std::vector<std::uint32_t> packed_as(std::string_view type, std::span<const int> numbers,
                                     double scale) {
  const auto size = static_cast<std::size_t>(bytes_of_type(type));
  std::vector<std::uint32_t> words((numbers.size() * size + 3) / 4);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    std::uint32_t bits = static_cast<std::uint8_t>(numbers[i]);
    if (size == 2) bits = base::to_half(numbers[i] * scale);
    if (size == 4) bits = static_cast<std::uint32_t>(numbers[i]);
    if (type == "f32") bits = std::bit_cast<std::uint32_t>(static_cast<float>(numbers[i] * scale));
    words[i * size / 4] |= bits << (i * size % 4 * 8);
  }
  return words;
}

double sum_at(std::string_view type, std::span<const std::uint32_t> words, std::size_t index) {
  if (type == "f16")
    return base::from_half(static_cast<std::uint16_t>(words[index / 2] >> (index % 2 * 16)));
  if (type == "f32") return std::bit_cast<float>(words[index]);
  if (type == "i32") return static_cast<std::int32_t>(words[index]);
  return words[index];
}

Shader on_matrix_units(const MatrixShape& shape, Shader kernel) {
  kernel.label = kernel.name();
  kernel.parts.insert(kernel.parts.begin(), std::exchange(kernel.source, wgsl::matrices));
  kernel.values.insert({{"fragment_input", shape.input},
                        {"fragment_result", shape.result},
                        {"fragment_m", shape.m},
                        {"fragment_n", shape.n},
                        {"fragment_k", shape.k}});
  return kernel;
}

void require_accepted(const Device& device, const Shader& shader) {
  try {
    device.source_hash(shader);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::shader_compile) throw;
    throw Error(
        ErrorCode::unsupported,
        fmt::format("the runtime rejects this version of the experimental matrix syntax: {}",
                    error.what()));
  }
}

}  // namespace gpuassay::gpu
