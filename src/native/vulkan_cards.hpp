#pragma once

#include "workflow/front.hpp"

namespace gpuassay::native {

/// Asks Vulkan for the UUID and free memory of the card behind `adapter`. Returns nothing
/// for an adapter of another back end.
std::optional<workflow::CardFacts> describe_vulkan_card(const AdapterInfo& adapter);

}  // namespace gpuassay::native
