// Quantised weights, as the device holds them.
//
// GGUF's blocks are 34 or 18 bytes long, which no wide load can follow. So scales and integers are
// stored apart, in groups of 16 rows. Row 4t + r of a group belongs to thread t of four neighbours.
//
// - `quants` holds 16-byte vectors, indexed by [group][r][vector of the block][block][t].
// - `scales` holds halves, indexed by [group][block][t][r].
//
// Rows past the last are zero.
#pragma once

#include <functional>

#include "gpu/device.hpp"
#include "gpuassay/matvec.hpp"

namespace gpuassay::primitives {

inline constexpr std::size_t block_weights = 32;
inline constexpr std::size_t group_rows = 16;

/// The 16-byte vectors that a block's integers fill.
constexpr std::size_t block_vectors(Quantization format) {
  return format == Quantization::q8_0 ? 2 : 1;
}

/// The size of a block in a GGUF file.
constexpr std::size_t stored_block_bytes(Quantization format) {
  return 2 + 16 * block_vectors(format);
}

struct PackedWeights {
  Quantization format{};
  MatvecShape shape{};
  gpu::Bytes quants{};
  gpu::Bytes scales{};
};

/// Fills its second argument from GGUF blocks, starting at the given byte.
using BlockReader = std::function<void(std::uint64_t, std::span<std::byte>)>;

/// Checks the shape against the `size` of the blocks, and uploads them a few megabytes at a time.
PackedWeights pack_weights(const gpu::Device& device, Quantization format, MatvecShape shape,
                           std::uint64_t size, const BlockReader& read);
PackedWeights pack_weights(const gpu::Device& device, Quantization format, MatvecShape shape,
                           std::span<const std::byte> blocks);

}  // namespace gpuassay::primitives
