#pragma once

#include "workflow/front.hpp"

namespace gpuassay::native {

/// What Vulkan tells about the card behind `adapter`, which must be open. Nothing for an adapter of
/// another back end.
std::optional<workflow::CardFacts> describe_vulkan_card(const AdapterInfo& adapter);

}  // namespace gpuassay::native
