#include "check/soak.hpp"
#include "check/vulkan_cards.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::check {

std::uint64_t bytes_of(const AdapterInfo& adapter, MemoryAmount amount) {
  if (amount.bytes > 0) return amount.bytes;
  const std::optional<VulkanCard> card = vulkan_card(adapter);
  // Other kinds of device take their memory from the host's.
  if (amount.share == 0 && (!card || adapter.type != AdapterType::discrete))
    return std::uint64_t{512} << 20;
  if (!card) {
    throw Error(
        ErrorCode::invalid_argument,
        "--soak-memory: only Vulkan tells how much memory a device has; give a size, such as 2GiB");
  }
  return static_cast<std::uint64_t>(static_cast<double>(card->free_bytes) *
                                    (amount.share == 0 ? 0.8 : amount.share));
}

}  // namespace gpuassay::check
