// Converting between floats and GGUF's blocks, on the host. The arithmetic is in f32 and rounds as
// the format's definition does, so that the bytes equal those of other tools.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/half.hpp"
#include "gpuassay/error.hpp"
#include "primitives/dense/quantized.hpp"

namespace gpuassay {
namespace {

using primitives::block_weights;

void require_whole_blocks(const char* function, std::size_t count, std::size_t each,
                          const char* things) {
  if (count % each == 0) return;
  throw Error(ErrorCode::invalid_argument,
              fmt::format("{}: {} {} are not whole blocks of {}", function, count, things, each));
}

/// Q8_0 maps the largest magnitude to 127. Q4_0 maps that value, with its sign, to -8.
float scale_of(std::span<const float> block, Quantization format) {
  float extreme = 0;
  for (const float value : block) {
    if (!std::isfinite(value)) return value;
    if (std::abs(value) > std::abs(extreme)) extreme = value;
  }
  return format == Quantization::q8_0 ? std::abs(extreme) / 127 : extreme / -8;
}

}  // namespace

std::vector<std::byte> quantize(std::span<const float> values, Quantization format) {
  require_whole_blocks("quantize", values.size(), block_weights, "values");
  std::vector<std::byte> bytes;
  bytes.reserve(values.size() / block_weights * primitives::stored_block_bytes(format));
  const auto add = [&](int value) { bytes.push_back(static_cast<std::byte>(value & 0xff)); };
  for (std::size_t first = 0; first < values.size(); first += block_weights) {
    const std::span block = values.subspan(first, block_weights);
    const float scale = scale_of(block, format);
    const std::uint16_t half = base::to_half(scale);
    if (!std::isfinite(base::from_half(half))) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("quantize: one of the values {} to {} is not finite, or is too large "
                              "for an f16 scale",
                              first, first + block_weights - 1));
    }
    add(half);
    add(half >> 8);
    const float inverse = std::isnormal(scale) ? 1 / scale : 0;
    if (format == Quantization::q8_0) {
      for (const float value : block) add(static_cast<int>(std::round(value * inverse)));
      continue;
    }
    const auto nibble = [&](std::size_t i) {
      const float scaled = block[i] * inverse;
      return std::min(15, static_cast<int>(scaled + 8.5F));
    };
    for (std::size_t i = 0; i < 16; ++i) add(nibble(i) | nibble(i + 16) << 4);
  }
  return bytes;
}

std::vector<float> dequantize(std::span<const std::byte> blocks, Quantization format) {
  const std::size_t size = primitives::stored_block_bytes(format);
  require_whole_blocks("dequantize", blocks.size(), size, "bytes");
  std::vector<float> values;
  values.reserve(base::host_size(std::uint64_t{blocks.size() / size} * block_weights));
  for (; !blocks.empty(); blocks = blocks.subspan(size)) {
    const auto byte = [&](std::size_t i) { return std::to_integer<int>(blocks[i]); };
    const auto scale =
        static_cast<float>(base::from_half(static_cast<std::uint16_t>(byte(0) | byte(1) << 8)));
    for (std::size_t i = 0; i < block_weights; ++i) {
      const int number = format == Quantization::q8_0 ? (byte(2 + i) ^ 128) - 128
                                                      : (byte(2 + i % 16) >> (i / 16 * 4) & 15) - 8;
      values.push_back(scale * static_cast<float>(number));
    }
  }
  return values;
}

}  // namespace gpuassay
