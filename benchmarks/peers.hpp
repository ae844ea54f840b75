// NVIDIA's own libraries, timed on the first CUDA device.
#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

namespace peers {

using Words = std::vector<std::uint32_t>;
using Floats = std::vector<float>;

/// Both sides run this many calls back to back, and the best of this many such runs counts.
inline constexpr int calls_per_run = 10;
inline constexpr int runs = 7;

/// An idle card lowers its clocks, so each side first repeats its `run` for a while.
template <class Run>
void warm_up(const Run& run) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(300);
  while (std::chrono::steady_clock::now() < end) run();
}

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
/// The sorted keys, and then the values.
Timed<std::uint32_t> sort_pairs(const Words& keys, const Words& values);
/// Each key is two words, with the low word first.
Timed<std::uint32_t> sort_wide(const Words& input);
/// The values under `limit`, and then their count.
Timed<std::uint32_t> select_under(const Words& input, std::uint32_t limit);
/// The key of each run, then the sum of each run, and then the count of runs.
Timed<std::uint32_t> sum_by_key(const Words& keys, const Words& values);
Timed<std::uint32_t> segmented_sum(const Words& values, const Words& offsets);
/// Square and row-major, in f32 with no TF32.
Timed<float> matmul(const Floats& a, const Floats& b, int side);
/// The faster of cuSPARSE's two CSR algorithms, after its preprocessing.
Timed<float> spmv(const HostCsr& matrix, const Floats& x);

}  // namespace peers
