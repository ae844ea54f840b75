#include "check/fragments.hpp"

#include <fmt/format.h>

#include "check/fragments.wgsl.hpp"

namespace gpuassay::checks {
namespace {

/// Every fragment is stored in a square of this side, whose lines suit any alignment.
std::size_t square_side(const gpu::MatrixShape& shape) {
  return word(base::round_up(std::max({shape.m, shape.n, shape.k}), 16));
}

}  // namespace

std::string layout_name(std::size_t layout) {
  const auto by = [&](std::size_t bit) { return (layout & bit) != 0 ? "columns" : "rows"; };
  return fmt::format("A by {}, B by {} and the result by {}", by(4), by(2), by(1));
}

gpu::Shader fragment_shader(const gpu::MatrixUnits& units, const gpu::MatrixShape& shape) {
  const auto side = static_cast<std::int64_t>(square_side(shape));
  const std::int64_t line = side * gpu::bytes_of_type(shape.input) / 4;
  return gpu::on_matrix_units(shape, {wgsl::fragments,
                                      {{"side", side},
                                       {"line", line},
                                       {"room", side * line},
                                       {"threads", units.max_subgroup_size}}});
}

std::vector<std::vector<double>> fragment_products(const gpu::Device& device,
                                                   const gpu::MatrixShape& shape,
                                                   const std::vector<int>& a,
                                                   const std::vector<int>& b, double scale) {
  const gpu::Shader shader = fragment_shader(device.matrix_units(), shape);
  gpu::require_accepted(device, shader);
  const std::size_t m = word(shape.m);
  const std::size_t n = word(shape.n);
  const std::size_t k = word(shape.k);
  const std::size_t depth = a.size() / m;
  const std::size_t side = square_side(shape);
  const auto place = [&](std::size_t square, std::size_t row, std::size_t column) {
    return square * side * side + (square % 2 == 0 ? row * side + column : column * side + row);
  };
  std::vector<int> squares(depth / k * 4 * side * side);
  for (std::size_t i = 0; i < depth; ++i) {
    for (const std::size_t square : {i / k * 4, i / k * 4 + 1}) {
      for (std::size_t row = 0; row < m; ++row)
        squares[place(square, row, i % k)] = a[row * depth + i];
      for (std::size_t column = 0; column < n; ++column)
        squares[place(square + 2, i % k, column)] = b[i * n + column];
    }
  }

  const gpu::Bytes output =
      poisoned(device, fragment_layouts * side * side * gpu::bytes_of_type(shape.result) / 4);
  device.submit(
      {device.prepare(shader, {word(depth / k)},
                      {output, device.upload(gpu::packed_as(shape.input, squares, scale))}, 1)});
  const Words words = device.download(output);
  std::vector products(fragment_layouts, std::vector<double>(m * n));
  for (std::size_t layout = 0; layout < fragment_layouts; ++layout) {
    for (std::size_t i = 0; i < m * n; ++i)
      products[layout][i] = gpu::sum_at(shape.result, words, place(layout, i / n, i % n));
  }
  return products;
}

}  // namespace gpuassay::checks
