#pragma once

#include <span>

#include "gpuassay/adapter.hpp"

namespace gpuassay::gpu {

/// Returns the adapter that `choice` selects. Throws invalid_argument for a name or index that
/// matches no adapter or several, unsupported for an adapter that cannot run compute shaders, and
/// no_adapter if there is no adapter to choose from.
const AdapterInfo& choose_adapter(std::span<const AdapterInfo> adapters,
                                  const AdapterChoice& choice);

}  // namespace gpuassay::gpu
