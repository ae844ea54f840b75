// What WebGPU does not tell about a card, and Vulkan does.
#pragma once

#include <optional>

#include "gpuassay/adapter.hpp"

namespace gpuassay::check {

struct VulkanCard {
  /// Tells identical cards apart, whichever of them a process is allowed to see.
  std::string uuid;
  /// In its largest heap.
  std::uint64_t free_bytes = 0;
};

/// Nothing for another back end. The adapter must be open.
std::optional<VulkanCard> vulkan_card(const AdapterInfo& adapter);

}  // namespace gpuassay::check
