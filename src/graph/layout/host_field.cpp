// What the device's repulsion is checked against.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.hpp"
#include "graph/layout/field.hpp"

namespace gpuassay::graph {

std::array<double, 4> host_field(std::span<const Vec4> bodies, std::size_t node) {
  std::array<double, 4> field{};
  for (const Vec4& other : bodies) {
    std::array<double, 3> d{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      d[axis] = static_cast<double>(bodies[node][axis]) - other[axis];
    const double square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
    if (square == 0) continue;
    const double push = other[3] / square;
    for (std::size_t axis = 0; axis < 3; ++axis) field[axis] += d[axis] * push;
    field[3] += std::sqrt(square) * push;
  }
  return field;
}

FieldErrors field_errors(std::span<const Vec4> found, std::span<const Vec4> exact) {
  const auto distance = [](const Vec4& a, const Vec4& b) {
    double square = 0;
    for (std::size_t axis = 0; axis < 3; ++axis)
      square += std::pow(static_cast<double>(a[axis]) - b[axis], 2);
    return std::isnan(square) ? INFINITY : std::sqrt(square);
  };
  std::vector<double> errors(exact.size());
  std::vector<double> relative(exact.size());
  constexpr std::size_t chunk = 1 << 15;
  std::vector<double> squares((exact.size() + chunk - 1) / chunk);
  base::parallel_for(squares.size(), [&](std::size_t part) {
    double sum = 0;
    for (std::size_t i = part * chunk; i < std::min(exact.size(), (part + 1) * chunk); ++i) {
      const double length = distance(exact[i], {});
      errors[i] = distance(found[i], exact[i]);
      relative[i] = errors[i] / std::max(length, 1e-30);
      sum += length * length;
    }
    squares[part] = sum;
  });
  const auto percentile = [](std::vector<double>& values, std::size_t percent) {
    const auto place =
        values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) * percent / 100);
    std::ranges::nth_element(values, place);
    return *place;
  };
  const double rms =
      std::sqrt(std::reduce(squares.begin(), squares.end()) / static_cast<double>(exact.size()));
  return {percentile(relative, 50), percentile(errors, 99) / rms, std::ranges::max(errors) / rms};
}

}  // namespace gpuassay::graph
