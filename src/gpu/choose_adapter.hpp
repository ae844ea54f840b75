#pragma once

#include <span>

#include "gpuassay/adapter.hpp"

namespace gpuassay::gpu {

/// The adapter that `choice` means. Throws invalid_argument for a name or index that matches no
/// adapter or several, unsupported for an adapter that cannot run compute shaders, and no_adapter
/// if none is left to choose from.
const AdapterInfo& choose_adapter(std::span<const AdapterInfo> adapters,
                                  const AdapterChoice& choice);

}  // namespace gpuassay::gpu
