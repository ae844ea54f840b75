#include "primitives/dense/quantized.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "gpuassay/error.hpp"
#include "primitives/engine.hpp"

namespace gpuassay {
namespace primitives {
namespace {

void require_whole_rows(Quantization format, MatvecShape shape, std::uint64_t size) {
  if (shape.columns % block_weights != 0) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("a quantised matrix needs a multiple of 32 columns, and has {}",
                            shape.columns));
  }
  const std::uint64_t blocks = std::uint64_t{shape.rows} * (shape.columns / block_weights);
  if (size % stored_block_bytes(format) != 0 || size / stored_block_bytes(format) != blocks) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("a quantised matrix of {} by {} needs {} blocks of {} bytes, and was "
                            "given {} bytes",
                            shape.rows, shape.columns, blocks, stored_block_bytes(format), size));
  }
}

/// Reorders rows of `blocks` blocks each. The first row starts a group.
void reorder(std::span<const std::byte> stored, Quantization format, std::size_t blocks,
             std::span<std::byte> quants, std::span<std::byte> scales) {
  const std::size_t vectors = block_vectors(format);
  for (std::size_t row = 0; !stored.empty(); ++row) {
    const std::size_t group = row / group_rows;
    const std::size_t thread = row % group_rows / 4;
    for (std::size_t block = 0; block < blocks; ++block) {
      std::memcpy(&scales[((group * blocks + block) * group_rows + row % group_rows) * 2],
                  stored.data(), 2);
      for (std::size_t v = 0; v < vectors; ++v) {
        const std::size_t run = (group * 4 + row % 4) * vectors + v;
        std::memcpy(&quants[((run * blocks + block) * 4 + thread) * 16], &stored[2 + 16 * v], 16);
      }
      stored = stored.subspan(stored_block_bytes(format));
    }
  }
}

}  // namespace

PackedWeights pack_weights(const gpu::Device& device, Quantization format, MatvecShape shape,
                           std::uint64_t size, const BlockReader& read) {
  require_whole_rows(format, shape, size);
  const std::size_t blocks = shape.columns / block_weights;
  const std::uint64_t groups = base::divide_up(shape.rows, group_rows);
  const std::uint64_t group_blocks = std::uint64_t{group_rows} * blocks;
  const std::uint64_t group_quants = group_blocks * 16 * block_vectors(format);
  if (const std::uint64_t limit = device.adapter().limits.storage_binding_bytes;
      !base::product_fits(groups, group_quants, limit)) {
    throw Error(ErrorCode::too_large,
                fmt::format("the quantised matrix takes {} bytes, and this device can bind {}",
                            groups * group_quants, limit));
  }
  PackedWeights packed{format, shape, device.allocate(groups, group_quants),
                       device.allocate(groups, group_blocks * 2)};
  if (size == 0) return packed;

  const std::uint64_t group_stored = group_blocks * stored_block_bytes(format);
  const std::uint64_t step = base::divide_up(8 * base::mebibyte, group_stored);
  for (std::uint64_t first = 0; first < groups; first += step) {
    const std::uint64_t count = std::min(step, groups - first);
    std::vector<std::byte> stored(
        base::host_size(std::min(count * group_stored, size - first * group_stored)));
    std::vector<std::byte> quants(base::host_size(count * group_quants));
    std::vector<std::byte> scales(base::host_size(count * group_blocks * 2));
    read(first * group_stored, stored);
    reorder(stored, format, blocks, quants, scales);
    device.write(packed.quants.slice(first, count, group_quants), quants);
    device.write(packed.scales.slice(first, count, group_blocks * 2), scales);
  }
  return packed;
}

PackedWeights pack_weights(const gpu::Device& device, Quantization format, MatvecShape shape,
                           std::span<const std::byte> blocks) {
  const auto read = [&](std::uint64_t offset, std::span<std::byte> to) {
    std::ranges::copy(blocks.subspan(base::host_size(offset), to.size()), to.begin());
  };
  return pack_weights(device, format, shape, blocks.size(), read);
}

}  // namespace primitives

QuantizedMatrix::QuantizedMatrix(const Context& context, std::span<const std::byte> blocks,
                                 Quantization format, MatvecShape shape)
    : packed_(std::make_shared<primitives::PackedWeights>(
          primitives::pack_weights(context.engine().device(), format, shape, blocks))) {}

MatvecShape QuantizedMatrix::shape() const { return packed().shape; }

}  // namespace gpuassay
