#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "gpuassay/buffer.hpp"

namespace gpuassay::gpu {

using detail::Bytes;
struct BindGroup;
struct TextureState;
struct SamplerState;

/// Made by Device::make_texture and Device::make_sampler.
using Texture = std::shared_ptr<const TextureState>;
using Sampler = std::shared_ptr<const SamplerState>;
/// What a shader's variable can be bound to.
using Resource = std::variant<Bytes, Texture, Sampler>;

/// A pipeline with its buffers and its grid, from Device::prepare. It can be run many times.
struct Dispatch {
  std::shared_ptr<const BindGroup> bindings;
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t z = 1;
  /// If this has a buffer, from Device::uniform or allocate_indirect, x, y and z are read from it.
  Bytes grid{};
};

/// A copy between two different buffers. The sizes are equal, and the offsets and sizes are whole
/// 4-byte words.
struct Copy {
  Bytes from;
  Bytes to;
};

/// A copy between all of a texture and a buffer that holds its rows. See TextureOptions::row_bytes.
struct TexelCopy {
  Bytes rows;
  Texture texture;
  bool to_texture = false;
};

/// Work for one submit, in order. Dispatches that follow each other share a compute pass.
using Commands = std::vector<std::variant<Dispatch, Copy, TexelCopy>>;

}  // namespace gpuassay::gpu
