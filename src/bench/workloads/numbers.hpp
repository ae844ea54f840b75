// The inputs of the matrix workloads: whole numbers from -16 to 15, so that every sum is exact in
// any order.
#pragma once

#include <algorithm>
#include <bit>

#include "bench/workloads/workload.hpp"

namespace gpuassay::bench {

inline constexpr std::uint32_t number_period = 127;

inline int small_number(const Workbench& bench, std::uint64_t index) {
  return static_cast<int>(bench.source_word(index % number_period) >> 27) - 16;
}

inline std::uint32_t float_bits(int value) {
  return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

inline gpu::Shader repeater() { return generator("entry(i)"); }

/// Fills the start of the target with `count` numbers of the WGSL type `type`: small_number(0),
/// small_number(1) and so on.
inline gpu::Dispatch make_numbers(const Workbench& bench, std::uint64_t count,
                                  std::string_view type = "f32") {
  // Four periods fill whole words, whatever the type.
  std::vector<int> numbers(std::size_t{4} * number_period);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = small_number(bench, i);
  return generate(bench, repeater(), bench.target().slice(0, count, gpu::bytes_of_type(type)),
                  gpu::packed_as(type, numbers));
}

/// Requires `output` to be repeats of `expected`, except that zero may come out with either sign.
inline void check_floats(Verifier& verifier, const gpu::Bytes& output, const Words& expected) {
  verifier.expect_periodic(output, expected.size(), [=](Words found) {
    std::ranges::replace(found, 0x80000000, 0U);
    expect_words(found, expected);
  });
}

}  // namespace gpuassay::bench
