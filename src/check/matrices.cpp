// Checks the matrix units with every shape that the device lists.
#include <fmt/format.h>

#include <cmath>

#include "check/fragments.hpp"

namespace gpuassay::checks {
namespace {

std::vector<int> numbers_from(int low, int high, std::int64_t count, std::uint32_t seed) {
  std::vector<int> numbers;
  for (const std::uint32_t step : random_words(word(count), seed, word(high - low + 1)))
    numbers.push_back(low + static_cast<int>(step));
  return numbers;
}

std::string shape_title(const gpu::MatrixShape& shape) {
  return fmt::format("{} {} with {} sums", shape.name(), shape.input, shape.result);
}

/// Returns a failed Check for the first element that is further from `exact` than `share` of it.
std::optional<Check> stray_element(const gpu::MatrixShape& shape,
                                   const std::vector<std::vector<double>>& products,
                                   const std::vector<double>& exact, double share) {
  for (std::size_t layout = 0; layout < products.size(); ++layout) {
    for (std::size_t i = 0; i < exact.size(); ++i) {
      const double bound = share * std::abs(exact[i]);
      if (std::abs(products[layout][i] - exact[i]) <= bound) continue;
      return Check{Verdict::fail,
                   fmt::format("element {} is {} for {}, {}", i, products[layout][i],
                               shape_title(shape), layout_name(layout)),
                   fmt::format("{:.9g}{}", exact[i],
                               share > 0 ? fmt::format(", within {:.2g}", bound) : "")};
    }
  }
  return std::nullopt;
}

/// The shapes that `wanted` picks, with their shaders compiled. A shader cannot store 8-bit sums.
std::vector<gpu::MatrixShape> shapes_to_check(const gpu::Device& device,
                                              bool (*wanted)(const gpu::MatrixShape&)) {
  std::vector<gpu::MatrixShape> shapes;
  std::vector<gpu::Shader> shaders;
  for (const gpu::MatrixShape& shape : device.matrix_units().shapes) {
    if (gpu::bytes_of_type(shape.result) == 1 || !wanted(shape)) continue;
    shapes.push_back(shape);
    shaders.push_back(fragment_shader(device.matrix_units(), shape));
  }
  if (shapes.empty()) throw Error(ErrorCode::unsupported, "the matrix units list no such shape");
  device.precompile(shaders);
  return shapes;
}

Check exact_products(const gpu::Device& device) {
  const auto shapes = shapes_to_check(device, [](const gpu::MatrixShape&) { return true; });
  for (const gpu::MatrixShape& shape : shapes) {
    // Bytes take their whole range, and f16 sums stay under 2048.
    const int range = shape.result == "f16" ? 8 : 256;
    const int low = shape.input.starts_with('u') ? 0 : -range / 2;
    const MatmulShape whole{word(shape.m), word(shape.n), word(2 * shape.k)};
    const auto a = numbers_from(low, low + range - 1, shape.m * whole.k, 1);
    const auto b = numbers_from(low, low + range - 1, shape.n * whole.k, 2);
    if (const auto failure = stray_element(shape, fragment_products(device, shape, a, b),
                                           host_product<double>(a, b, whole), 0))
      return *failure;
  }
  return judge({},
               fmt::format("exact for {} shapes in {} layouts", shapes.size(), fragment_layouts));
}

Check precision_of_sums(const gpu::Device& device) {
  std::optional<Check> failure;
  std::vector<measure::Fields> rows;
  std::map<std::string, double> worst;
  const auto of_halves = [](const gpu::MatrixShape& shape) { return shape.input == "f16"; };
  for (const gpu::MatrixShape& shape : shapes_to_check(device, of_halves)) {
    const bool half_sums = shape.result == "f16";
    const MatmulShape whole{word(shape.m), word(shape.n),
                            word(base::round_up(half_sums ? 64 : 1024, shape.k))};
    // Halves from 1 up to 2, with every bit of the mantissa in use.
    const auto a = numbers_from(1024, 2047, shape.m * whole.k, 3);
    const auto b = numbers_from(1024, 2047, shape.n * whole.k, 4);
    const auto products = fragment_products(device, shape, a, b, 0x1p-10);
    std::vector<double> exact = host_product<double>(a, b, whole);
    double error = 0;
    for (std::size_t i = 0; i < exact.size(); ++i) {
      exact[i] *= 0x1p-20;
      error = std::max(error, std::abs(products.front()[i] / exact[i] - 1));
    }
    // In any order of summing, a term is rounded at most k times, and each time up or down.
    const double bound = std::pow(1 + (half_sums ? 0x1p-10 : 0x1p-23), whole.k) - 1;
    if (!failure) failure = stray_element(shape, products, exact, bound);
    rows.push_back({{"shape", shape.name()},
                    {"sums", shape.result},
                    {"k", whole.k},
                    {"relative", error},
                    {"bound", bound}});
    worst[shape.result] = std::max(worst[shape.result], error);
  }
  Check check{.expected = "every element within the bound that rounding gives"};
  for (const auto& [type, error] : worst) {
    check.found +=
        fmt::format("{}{:.2g} with {} sums",
                    check.found.empty() ? "relative error up to " : ", and ", error, type);
    check.brief = fmt::format("{:.2g}", error);
  }
  check = failure.value_or(check);
  check.measurements = rows;
  return check;
}

}  // namespace

std::vector<Definition> matrix_checks() {
  return {{"matrix-products",
           "matrix",
           "The matrix units give wrong products. The library checks its own kernels for them, and "
           "uses plain arithmetic if one is wrong.",
           exact_products,
           {Feature::matrices}},
          {"matrix-sums",
           "matrix",
           "Sums of f16 products on the matrix units are further off than rounding can explain.",
           precision_of_sums,
           {Feature::matrices}}};
}

}  // namespace gpuassay::checks
