#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "gpuassay/buffer.hpp"

namespace gpuassay::gpu {

using detail::Bytes;
struct BindGroup;

/// A pipeline with its buffers and its grid, from Device::prepare. It can be run many times.
struct Dispatch {
  std::shared_ptr<const BindGroup> bindings;
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t z = 1;
  /// If this has a buffer, from Device::uniform, the device reads x, y and z from it.
  Bytes grid{};
};

/// A copy between two different buffers. The sizes are equal, and the offsets and sizes are whole
/// 4-byte words.
struct Copy {
  Bytes from;
  Bytes to;
};

/// Work for one submit, in order. Dispatches that follow each other share a compute pass.
using Commands = std::vector<std::variant<Dispatch, Copy>>;

}  // namespace gpuassay::gpu
