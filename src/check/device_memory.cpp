#include "base/options.hpp"
#include "check/soak.hpp"

namespace gpuassay::checks {

std::uint64_t bytes_of(MemoryAmount amount, AdapterType type,
                       std::optional<std::uint64_t> free_bytes) {
  if (amount.bytes > 0) return amount.bytes;
  // Only a discrete card has memory of its own. Other devices use the host's, so they get less.
  if (amount.share == 0 && (!free_bytes || type != AdapterType::discrete))
    return 512 * base::mebibyte;
  if (!free_bytes) {
    throw Error(ErrorCode::invalid_argument,
                base::option("soak_memory") +
                    ": only Vulkan reports a device's free memory; give a size, such as 2GiB");
  }
  return static_cast<std::uint64_t>(static_cast<double>(*free_bytes) *
                                    (amount.share == 0 ? 0.8 : amount.share));
}

}  // namespace gpuassay::checks
