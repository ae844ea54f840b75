#include "base/options.hpp"
#include "check/soak.hpp"

namespace gpuassay::checks {

std::uint64_t bytes_of(MemoryAmount amount, AdapterType type,
                       std::optional<std::uint64_t> free_bytes) {
  if (amount.bytes > 0) return amount.bytes;
  // Other kinds of device take their memory from the host's.
  if (amount.share == 0 && (!free_bytes || type != AdapterType::discrete))
    return 512 * base::mebibyte;
  if (!free_bytes) {
    throw Error(ErrorCode::invalid_argument,
                base::option("soak_memory") +
                    ": only Vulkan tells how much memory a device has; give a size, such as 2GiB");
  }
  return static_cast<std::uint64_t>(static_cast<double>(*free_bytes) *
                                    (amount.share == 0 ? 0.8 : amount.share));
}

}  // namespace gpuassay::checks
