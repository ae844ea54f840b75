// JavaScript objects cannot enter WebAssembly, so the host keeps them in a table, and both sides
// name them by their numbers in that table.
#pragma once

#include <cstdint>

#include "gpuassay/buffer.hpp"

namespace gpuassay::gpu::web {

using Handle = std::uint32_t;

/// Disguises a handle as the pointer that interop.hpp takes, such as a WGPUBuffer.
template <class Pointer>
Pointer as_pointer(Handle handle) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the pointer is never followed.
  return reinterpret_cast<Pointer>(std::uintptr_t{handle});
}

/// The handle of the GPUBuffer that holds `bytes`.
Handle buffer_handle(const detail::Bytes& bytes);

}  // namespace gpuassay::gpu::web
