#pragma once

#include "gpu/device.hpp"

namespace gpuassay::gpu {

enum class TexelFormat { rgba8unorm, rgba16float, rgba32uint };

struct TextureOptions {
  TexelFormat format = TexelFormat::rgba32uint;
  /// Of the square. A row must be a multiple of 256 bytes, and 8192 texels at most.
  std::uint32_t side = 0;
  /// Bind a bilinear, repeating sampler with it.
  bool sampler = false;
  /// A shader may bind it as a storage texture too.
  bool writable = false;
};

/// A 2D texture that holds a copy of `texels`, row by row.
Texture make_texture(const Device& device, const TextureOptions& options, const Bytes& texels);

}  // namespace gpuassay::gpu
