// NVIDIA's own libraries, timed on the first CUDA device.
#pragma once

#include <cstdint>
#include <vector>

namespace peers {

using Words = std::vector<std::uint32_t>;
using Floats = std::vector<float>;

/// Both sides run this many calls back to back, and the best of this many such runs counts.
inline constexpr int calls_per_run = 10;
inline constexpr int runs = 7;

template <class T>
struct Timed {
  double seconds = 0;
  std::vector<T> output;
};

struct HostCsr {
  Words offsets;
  Words columns;
  Floats weights;
};

Timed<std::uint32_t> copy(const Words& input);
Timed<std::uint32_t> reduce(const Words& input);
Timed<std::uint32_t> exclusive_scan(const Words& input);
/// One bin for each value under 256.
Timed<std::uint32_t> histogram(const Words& input);
Timed<std::uint32_t> sort(const Words& input);
/// Square and row-major, in f32 with no TF32.
Timed<float> matmul(const Floats& a, const Floats& b, int side);
/// The faster of cuSPARSE's two CSR algorithms, after its preprocessing.
Timed<float> spmv(const HostCsr& matrix, const Floats& x);

}  // namespace peers
