// What the families of checks share.
#pragma once

#include <algorithm>
#include <bit>
#include <random>

#include "check/checks.hpp"
#include "primitives/algorithms.hpp"

namespace gpuassay::checks {

using gpu::word;
using Words = std::vector<std::uint32_t>;

inline std::uint32_t bits_of(double value) {
  return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

/// Converts each whole number to a float, and returns the floats' bits.
inline Words float_bits(Words numbers) {
  std::ranges::transform(numbers, numbers.begin(), bits_of);
  return numbers;
}

/// Multiplies the matrices on the host, summing in order of k in the type `Sum`.
template <class Sum, class T>
std::vector<Sum> host_product(const std::vector<T>& a, const std::vector<T>& b, MatmulShape shape) {
  std::vector<Sum> product(std::size_t{shape.m} * shape.n);
  for (std::size_t row = 0; row < shape.m; ++row) {
    for (std::size_t k = 0; k < shape.k; ++k) {
      const Sum factor = a[row * shape.k + k];
      for (std::size_t column = 0; column < shape.n; ++column)
        product[row * shape.n + column] += factor * b[k * shape.n + column];
    }
  }
  return product;
}

/// Seeded words, each taken modulo `range` if that is given.
Words random_words(std::size_t count, std::uint32_t seed, std::uint32_t range = 0);

/// Returns a new buffer filled with gpu::poison, so that a word that is never written shows.
gpu::Bytes poisoned(const gpu::Device& device, std::uint64_t words);

/// Evaluates a WGSL `expression` on the device for each index of `a` and `b`. The expression sees
/// the two words as `a` and `b`, and the same bits as the floats `x` and `y`. If `half_result` is
/// set, the shader stores the result as a half, since a compiler may skip the rounding when it
/// converts to f32. The host then converts the half to an f32.
Words evaluate(const gpu::Device& device, const std::string& name, const std::string& expression,
               const Words& a, const Words& b, bool half_result = false);

/// Runs one of the library's algorithms into `output`.
template <class Request>
void submit(const gpu::Device& device, const Request& request, const gpu::Bytes& output) {
  primitives::ScratchPool scratch;
  primitives::Recorder recorder(device, scratch);
  record(recorder, request, output);
  device.submit(recorder.commands);
}

/// Returns a failed Check that names the first word of `what` that differs, if any word differs.
std::optional<Check> difference(std::string_view what, const Words& found, const Words& expected);

/// Returns `failure` if it is set, and otherwise a passed Check whose text is `right`.
Check judge(const std::optional<Check>& failure, const std::string& right);

}  // namespace gpuassay::checks
